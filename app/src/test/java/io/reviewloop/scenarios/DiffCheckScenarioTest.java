package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.review.FindingView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.build.VerificationPlan;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.json.JsonMapper;

class DiffCheckScenarioTest extends ScenarioTestBase {
    @Test
    void protectedPathsAnEscapingSymlinkAndASecretAreEscalatedWhileASafeFixIsPushed() {
        var pr = pullRequestWithRules("verify: test ! -L out\nprotected-paths: db/migration/\n");
        pr.push(Map.of("d.txt", "line 1\n", "e.txt", "line 1\n"));
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Change the pipeline."),
                        on("b.txt", 1, "Share the file."),
                        on("c.txt", 1, "Sign the call."),
                        on("e.txt", 1, "Add a column."),
                        on("d.txt", 1, "Off by one.")));
        pr.worker().fixes("column", "Added it.", task -> {
            task.write("e.txt", "changed\n");
            task.write("db/migration/V1.sql", "changed\n");
        });
        pr.worker().fixes("pipeline", "Changed it.", task -> task.write(".github/workflows/ci.yml", "on: push\n"));
        pr.worker()
                .fixes(
                        "Share",
                        "Linked it.",
                        task -> Files.createSymbolicLink(task.worktree().resolve("out"), Path.of("../elsewhere")));
        pr.worker()
                .fixes(
                        "Sign",
                        "Signed it with " + Sandbox.TOKEN,
                        task -> task.write("c.txt", "token = " + Sandbox.TOKEN));
        var loop = register(singleIteration(pr));

        assertThat(loop.converges().needsYou()).isEqualTo(4);

        assertThat(loop.findings())
                .extracting(FindingView::rule)
                .containsExactly(
                        "rail.protected-path",
                        "rail.escaping-link",
                        "rail.secret",
                        "rail.protected-path",
                        "fix.defect");
        assertThat(loop.rounds().get(0).files()).containsExactly("d.txt");
        assertThat(onlyReplyTo(pr, "Off by one")).contains("Fixed in " + pr.head());
        assertThat(onlyReplyTo(pr, "pipeline")).contains(".github/workflows/ci.yml", "may not change");
        assertThat(onlyReplyTo(pr, "column")).contains("db/migration/V1.sql", "may not change");
        assertThat(onlyReplyTo(pr, "Sign")).contains("needs a person", "c.txt").doesNotContain(Sandbox.TOKEN);
        assertThat(pr.threads()).extracting(FakeThread::isResolved).containsExactly(false, false, false, false, true);
    }

    @Test
    void ofTwoSymlinksThatEscapeOnlyTogetherTheSecondIsEscalated() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(on("a.txt", 1, "Link the top."), on("b.txt", 1, "Link its parent.")));
        pr.worker()
                .fixes(
                        "top",
                        "Linked it.",
                        task -> Files.createSymbolicLink(task.worktree().resolve("top"), Path.of(".")));
        pr.worker()
                .fixes(
                        "parent",
                        "Linked it.",
                        task -> Files.createSymbolicLink(task.worktree().resolve("parent"), Path.of("top/..")));
        var loop = register(singleIteration(pr));

        loop.converges();

        assertThat(loop.rounds().get(0).files()).containsExactly("top");
        assertThat(loop.finding("parent").rule()).isEqualTo("rail.escaping-link");
    }

    @Test
    void commandsAreFoundOnTheBaseBranchAndShownWithTheirSource() throws Exception {
        needsBubblewrap();
        var pr = pullRequestOn(Map.of(
                "pom.xml",
                "<project/>",
                "mvnw",
                "echo \"Built with $*\"; exit 1\n",
                ".github/workflows/ci.yml",
                "on: pull_request\njobs:\n  <b>build:\n    steps:\n      - run: sh ./mvnw -q verify\n"));
        pr.push(Map.of(".github/workflows/ci.yml", "on: pull_request\njobs: {build: {steps: [run: ./mvnw test]}}\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);

        loop.reaches(LoopState.AWAITING_APPROVAL);
        assertThat(statusComment(pr)).contains("Built with -q verify");

        var plan = JsonMapper.shared()
                .readValue(rig.api().get(loop.path() + "/verification").text(), VerificationPlan.class);
        assertThat(plan.verify())
                .extracting(ShellCommand::source)
                .containsOnly(".github/workflows/ci.yml, job <b>build");
        assertThat(Jsoup.parse(dashboardClient()
                                .signedIn()
                                .open("/loops/" + loop.id())
                                .body())
                        .select("#verification")
                        .text())
                .contains("sh ./mvnw -q verify From .github/workflows/ci.yml, job <b>build", plan.explanation());
        assertThat(rig.api().get("/api/v1/loops/0/verification").status()).isEqualTo(404);
    }

    @Test
    void postedWorkerTextContainsNoSecretAndClaimsNoEditThatWasNotMade() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("a.txt", 20, "A leak."), on("b.txt", 1, "Rename it.")));
        pr.worker()
                .fixes(
                        "Off by one",
                        "Tried with " + Sandbox.TOKEN,
                        task -> task.replace("a.txt", "line 1\n", "line 0\n"));
        pr.worker().rewords("leak", "", "It leaks.", task -> {});
        pr.worker().judges("Rename", "decline.style", "Checked with " + Sandbox.TOKEN);

        assertThat(register(singleIteration(pr)).converges().needsYou()).isEqualTo(1);

        assertThat(List.of(
                        onlyReplyTo(pr, "Off by one"),
                        onlyReplyTo(pr, "Rename"),
                        pr.commits().get(1).message()))
                .allSatisfy(posted -> assertThat(posted).contains("withheld").doesNotContain(Sandbox.TOKEN));
        assertThat(onlyReplyTo(pr, "leak")).contains("The description was not changed.");
    }
}
