package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Round;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class FixRoundScenarioTest extends ScenarioTestBase {
    private static final String VERIFY = "verify: if grep -n BROKEN *.txt; then exit 3; fi\n";

    @Test
    void aRoundIsOneCommitThatItsRepliesCite() {
        var pr = pullRequestWithRules(VERIFY);
        pr.copilot()
                .will(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."),
                        on("a.txt", 9, "The comment is stale."),
                        on("b.txt", 2, "A leak.")));
        pr.worker().judges("stale", "fix.drift", "The comment is wrong.");
        var loop = register(pr);

        loop.converges();

        assertThat(pr.commits()).hasSize(2);
        FakePullRequest.Commit fixCommit = pr.commits().get(1);
        assertThat(fixCommit.author()).isEqualTo(FakeAccount.TOKEN_OWNER.login());
        assertThat(fixCommit.message())
                .startsWith("Address review round 1\n")
                .contains(
                        "- a.txt:1: ",
                        "- a.txt:9: ",
                        "- b.txt:2: ",
                        "\nCo-authored-by: Copilot <",
                        "\nReviewLoop-Round: 1\n");
        assertThat(onlyReplyTo(pr, "leak"))
                .startsWith("Fixed in " + fixCommit.oid() + ". Mended the line.")
                .contains("Verified with `if grep", "Written by ReviewLoop");
        assertThat(onlyReplyTo(pr, "stale"))
                .startsWith("The text and the code disagreed")
                .contains(fixCommit.oid());
        assertThat(pr.threads()).extracting(FakeThread::resolutionReason).containsOnly("ADDRESSED");
        assertThat(pr.worker().tasks("fix"))
                .as("one fixer for each file")
                .extracting(task -> task.input().path("findings").size())
                .containsExactlyInAnyOrder(2, 1);
        assertThat(loop.rounds().get(0))
                .extracting(Round::commit, Round::files, Round::fixed)
                .containsExactly(new CommitId(fixCommit.oid()), List.of("a.txt", "b.txt"), 3);
    }

    @Test
    void aClaimedFixWithNoDiffIsEscalated() {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("Off by one", "All done.", task -> {});

        assertThat(register(pr).converges().needsYou()).isEqualTo(1);
        assertThat(onlyReplyTo(pr, "Off by one")).contains("needs a person", "changed nothing");
        assertThat(pr.thread("Off by one").isResolved()).isFalse();
        assertThat(pr.commits()).hasSize(1);
    }

    @ParameterizedTest
    @ValueSource(strings = {"c.txt", "a.txt"})
    void theOneFixThatBreaksTheBuildIsEscalatedAndTheOthersArePushed(String fileOfTheBadFix) {
        var pr = pullRequestWithRules(VERIFY);
        pr.copilot()
                .will(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on(fileOfTheBadFix, 20, "A race."), on("b.txt", 2, "A leak.")));
        pr.worker().fixes("race", "Added a lock.", task -> task.replace(fileOfTheBadFix, "line 20", "BROKEN"));
        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);

        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.file("a.txt")).contains("line 1 (fixed)\n");
        assertThat(pr.file("b.txt")).contains("line 2 (fixed)\n");
        assertThat(pr.file(fileOfTheBadFix)).doesNotContain("BROKEN");
        assertThat(onlyReplyTo(pr, "race")).contains("was dropped", fileOfTheBadFix + ":20:BROKEN", "Exit code 3");
        assertThat(pr.thread("race").isResolved()).isFalse();
        assertThat(pr.worker().tasks("fix").stream().filter(task -> task.input().has("failure")))
                .hasSize(2)
                .allMatch(task -> task.input().path("failure").asString().contains(":20:BROKEN"));
    }

    @Test
    void aFixThatPassesOnItsRetryWithTheBuildLogIsPushed() {
        var pr = pullRequestWithRules(VERIFY);
        pr.copilot().will(CopilotScript.findings(on("a.txt", 20, "A race.")));
        pr.worker()
                .fixes(
                        "race",
                        "Added a lock.",
                        task -> task.replace("a.txt", "line 20", task.input().has("failure") ? "locked" : "BROKEN"));

        assertThat(register(pr).converges().needsYou()).isZero();
        assertThat(pr.file("a.txt")).contains("locked");
    }

    @Test
    void overlappingFixesAreRedoneSequentially() {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        pr.worker()
                .fixes("Off by one", "Counted from zero.", task -> task.replace("c.txt", "line 40", "line 40 first"));
        pr.worker().fixes("leak", "Closed it.", task -> task.replace("c.txt", "line 40", "line 40 second"));

        assertThat(register(pr).converges().needsYou()).isZero();
        assertThat(pr.file("c.txt")).endsWith("line 40 second first\n");
    }

    @Test
    void theFormatterRunsFirstAndOnlyTheFixedFilesAreCommitted() {
        var pr = pullRequestWithRules("""
                format: for file in *.txt; do echo formatted >> $file; done
                verify: [grep -q formatted a.txt, touch build-output]
                """);
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(pr);

        loop.converges();

        assertThat(pr.file("a.txt")).startsWith("line 1 (fixed)").endsWith("line 40\nformatted\n");
        assertThat(loop.rounds().get(0).files()).containsExactly("a.txt");
    }

    @Test
    void verifyCommandsComeFromTheBaseBranchAndNeverFromTheHead() {
        var pr = pullRequestWithRules(VERIFY);
        pr.push(Map.of(".github/reviewloop.yml", "verify: true\n"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "A race.")));
        pr.worker().fixes("race", "Added a lock.", task -> task.write("a.txt", "BROKEN\n"));
        var loop = register(pr);

        loop.converges();

        assertThat(loop.finding("race").rule()).isEqualTo("rail.verification");
    }

    @ParameterizedTest
    @ValueSource(strings = {".github/workflows/ci.yml", ".github/reviewloop.yml", "db/migration/V1.sql"})
    void aFixThatTouchesAProtectedPathIsThrownAway(String path) {
        var pr = pullRequestWithRules("protected-paths: db/migration/\n");
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Change the pipeline."), on("b.txt", 1, "A leak.")));
        pr.worker().fixes("pipeline", "Changed it.", task -> {
            task.write("a.txt", "changed\n");
            task.write(path, "changed\n");
        });
        var loop = register(pr);

        loop.converges();

        assertThat(loop.rounds().get(0).files()).containsExactly("b.txt");
        assertThat(onlyReplyTo(pr, "pipeline")).contains(path, "may not change");
    }

    @Test
    void aPartialFixIsPushedAndStaysOpenForAPerson() {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Two leaks.")));
        pr.worker()
                .reports(
                        "leaks",
                        "PARTIAL",
                        "Closed the file; the socket is left.",
                        task -> task.replace("a.txt", "line 1\n", "closed\n"));

        assertThat(register(pr).converges().needsYou()).isEqualTo(1);
        assertThat(onlyReplyTo(pr, "leaks"))
                .contains("Partly fixed in " + pr.head(), "the socket is left", "tracked in this thread");
        assertThat(pr.thread("leaks").isResolved()).isFalse();
    }

    @Test
    void aFixerMayDeclineOrGiveUpOnceItHasSeenTheCode() {
        var pr = pullRequest();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "A leak."), on("b.txt", 1, "A race.")));
        pr.worker().reports("leak", "DECLINED", "The caller closes it.", task -> task.write("a.txt", "a stray edit\n"));
        pr.worker().reports("race", "BLOCKED", "The lock is in another repository.", task -> {});

        register(pr).converges();

        assertThat(onlyReplyTo(pr, "leak")).startsWith("Leaving this as it is. The caller closes it.");
        assertThat(onlyReplyTo(pr, "race")).contains("needs a person", "another repository");
        assertThat(pr.commits()).hasSize(1);
    }
}
