package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.ScriptedWorker;
import io.reviewloop.testing.DashboardClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;
import org.jsoup.Jsoup;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests what is pushed, and what is reported about it, when the build does not simply pass. */
class VerificationScenarioTest extends ScenarioTestBase {
    /**
     * A test script that prints TAP. The test "fare" fails while a.txt contains BUG, "clock" always fails, and TYPO
     * aborts the run.
     */
    private static final String TESTS = """
            if grep -q TYPO a.txt; then echo 'SyntaxError: TYPO in a.txt'; exit 2; fi
            echo 1..3
            if grep -q BUG a.txt; then echo 'not ok 1 - fare'; else echo 'ok 1 - fare'; fi
            if grep -q BROKEN b.txt; then echo 'not ok 2 - route'; else echo 'ok 2 - route'; fi
            echo 'not ok 3 - clock'
            exit 1
            """;

    @TempDir
    Path folder;

    private static boolean isRetry(ScriptedWorker.Task task) {
        return task.input().has("failure");
    }

    @Test
    void ignoredOutputOfAnEarlierBuildCannotMakeAFixPass() {
        var pr = pullRequestOn(Map.of(
                ".gitignore", "dist/\n",
                ".github/reviewloop.yml", "verify: mkdir -p dist && cp src/*.sh dist/ && sh -e dist/main.sh",
                "src/main.sh", ". dist/price.sh\ntest ! -e src/wrong.sh\n",
                "src/price.sh", "price=1\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A wrong price.")));
        pr.worker().fixes("price", "Corrected it.", task -> {
            if (isRetry(task)) {
                Files.move(
                        task.worktree().resolve("src/price.sh"), task.worktree().resolve("src/fare.sh"));
            } else {
                task.write("src/wrong.sh", "true\n");
            }
        });

        var loop = register(singleIteration(pr));
        loop.converges();

        assertThat(pr.commits()).hasSize(1);
        assertThat(onlyReplyTo(pr, "price")).contains("was dropped", "dist/price.sh");
    }

    @Test
    void whenTheBugFailsTheBuildAFixWithATypoIsRetriedWithItsOwnLog() {
        var pr = pullRequestWithRules("verify: \"! grep -E 'BUG|TYPO' a.txt\"");
        pr.push(Map.of("a.txt", "BUG\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A wrong fare."), on("b.txt", 1, "A leak.")));
        pr.worker().fixes("fare", "Corrected it.", task -> task.write("a.txt", isRetry(task) ? "right\n" : "TYPO\n"));

        assertThat(register(singleIteration(pr)).converges().needsYou()).isZero();

        assertThat(pr.file("a.txt")).isEqualTo("right\n");
        assertThat(onlyReplyTo(pr, "leak")).contains("Verified with");
        assertThat(pr.worker().tasks("fix").stream().filter(VerificationScenarioTest::isRetry))
                .anyMatch(task -> task.input().path("failure").asString().contains("\nTYPO\n"));
    }

    @Test
    void despiteAnAlwaysFailingTestAGoodFixIsPushedAndOneThatBreaksAnotherTestIsDropped() {
        var pr = pullRequestOn(Map.of(".github/reviewloop.yml", "verify: sh test.sh", "test.sh", TESTS));
        pr.push(Map.of("a.txt", "BUG\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A wrong fare."), on("b.txt", 1, "A leak.")));
        pr.worker().fixes("fare", "Corrected it.", task -> task.write("a.txt", isRetry(task) ? "right\n" : "TYPO\n"));
        pr.worker().fixes("leak", "Closed it.", task -> task.write("b.txt", "BROKEN\n"));

        assertThat(register(singleIteration(pr)).converges().needsYou()).isEqualTo(1);

        assertThat(pr.file("a.txt")).isEqualTo("right\n");
        assertThat(onlyReplyTo(pr, "fare")).contains("2 tests failed before this commit, and 1 still fails.");
        assertThat(onlyReplyTo(pr, "leak")).contains("was dropped", "not ok 2 - route");
    }

    @Test
    void whenBuildsWithAndWithoutTheFixFailIncomparablyTheRoundAwaitsApprovalWithBothLogs() throws Exception {
        var pr = pullRequestWithRules("""
                verify: |
                  echo "Error: no ferry at $(head -1 a.txt)"
                  i=0; while [ $i -lt 3000 ]; do i=$((i+1)); echo "checked stop $i"; done
                  exit 1
                """);
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        var loop = register(singleIteration(pr));

        assertThat(loop.reaches(LoopState.AWAITING_APPROVAL).reason()).contains("with and without the change");
        assertThat(pr.commits()).hasSize(1);
        assertThat(statusComment(pr))
                .contains(
                        "<details><summary>Log without the change</summary>\n\n```text\n",
                        "Error: no ferry at line 1\n",
                        "<summary>Log with the change</summary>",
                        "Error: no ferry at line 1 (fixed)\n")
                .doesNotContain("reviewloop.verify");
        assertThat(terminalIn(folder)
                        .run("approve", loop.id(), "--show")
                        .exits(0)
                        .out())
                .contains("Log without the change", "no ferry at line 1 (fixed)");
        assertThat(terminalIn(folder).run("logs", loop.id()).exits(0).out())
                .contains("round 1, change at", "round 1, head at", "checked stop 1500\n");
        assertThat(terminalIn(folder).run("logs", loop.id(), "--id", 0).exits(1).err())
                .contains("no build 0");
        DashboardClient dashboardClient = dashboardClient().signedIn();
        var page = Jsoup.parse(dashboardClient.open("/loops/" + loop.id()).body());
        assertThat(page.select("#verification").text()).contains("reviewloop.verify.env");
        assertThat(dashboardClient.open(page.select(".builds a").attr("href")).body())
                .contains("checked stop 1500\n");

        assertThat(loop.approve().converges().proof().unverifiedCommits()).containsExactly(new CommitId(pr.head()));
        assertThat(onlyReplyTo(pr, "Off by one"))
                .contains("A person approved the push.")
                .doesNotContain("Verified");
    }

    @Test
    void codeThatNoCommandCoversIsVerifiedByTheChecks() {
        var pr = pullRequestWithRules("verify: [{run: 'true', paths: b.txt}, {run: 'false', paths: c.txt}]");
        pr.checks().always("api", head -> Optional.empty());
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));

        assertThat(register(singleIteration(pr)).converges().proof().unverifiedCommits())
                .isEmpty();

        assertThat(onlyReplyTo(pr, "Off by one"))
                .contains("No test command covers `a.txt`.", "`true` passed.", "checks judge it: `api`.")
                .doesNotContain("Verified");
    }

    @Test
    void withNoCommandsEveryPlaceSaysThatTheFixIsUnverified() {
        var pr = pullRequestOn(Map.of(".reviewloop.yml", "verify: 'false'"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        LoopView end = register(singleIteration(pr)).converges();

        assertThat(onlyReplyTo(pr, "Off by one")).contains("not verified");
        assertThat(statusComment(pr)).contains("Pushed unverified: " + new CommitId(pr.head()).abbreviated());
        assertThat(end.proof().unverifiedCommits()).containsExactly(new CommitId(pr.head()));
        assertThat(String.join("\n", end.warnings())).contains("pushed unverified", ".reviewloop.yml is not read");
    }
}
