package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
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

class FixRoundScenarioTest extends ScenarioTestBase {
    private static final String VERIFY = "verify: if grep -n BROKEN *.txt; then exit 3; fi\n";

    @Test
    void aRoundIsOneCommitThatItsRepliesCiteAndOnlyCompleteFixesAreResolved() {
        var pr = pullRequestWithRules(VERIFY);
        pr.copilot()
                .will(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."),
                        on("a.txt", 9, "The comment is stale."),
                        on("b.txt", 2, "A leak."),
                        on("b.txt", 20, "Two handles stay open.")));
        pr.worker()
                .reports(
                        "handles",
                        "PARTIAL",
                        "Closed the file; the socket is left.",
                        task -> task.replace("b.txt", "line 20", "closed"));
        pr.worker().judges("stale", "fix.drift", "The comment is wrong.");
        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);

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
        assertThat(onlyReplyTo(pr, "handles"))
                .contains("Partly fixed in " + fixCommit.oid(), "the socket is left", "tracked in this thread");
        assertThat(pr.thread("handles").isResolved()).isFalse();
        assertThat(pr.threads())
                .extracting(FakeThread::resolutionReason)
                .containsExactly("ADDRESSED", "ADDRESSED", "ADDRESSED", null);
        assertThat(pr.worker().tasks("fix"))
                .as("one fixer for each file")
                .extracting(task -> task.input().path("findings").size())
                .containsExactly(2, 2);
        assertThat(loop.rounds().get(0))
                .extracting(Round::commit, Round::files, Round::fixed)
                .containsExactly(new CommitId(fixCommit.oid()), List.of("a.txt", "b.txt"), 4);
    }

    @Test
    void aFixThatFailsTheBaseBranchsCommandIsRetriedWithItsLogAndDroppedAloneIfItStillFails() {
        var pr = pullRequestWithRules(VERIFY);
        pr.push(Map.of(".github/reviewloop.yml", "verify: true\n"));
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("a.txt", 20, "A race."), on("b.txt", 30, "A leak.")));
        pr.worker().fixes("race", "Added a lock.", task -> task.replace("a.txt", "line 20", "BROKEN"));
        pr.worker()
                .fixes(
                        "leak",
                        "Closed it.",
                        task -> task.replace("b.txt", "line 30", task.input().has("failure") ? "closed" : "BROKEN"));
        var loop = register(singleIteration(pr));

        assertThat(loop.converges().needsYou()).isEqualTo(1);

        assertThat(pr.commits()).as("two of the author's, and one fix").hasSize(3);
        assertThat(pr.file("a.txt")).contains("line 1 (fixed)\n").doesNotContain("BROKEN");
        assertThat(pr.file("b.txt")).contains("closed");
        assertThat(loop.finding("race").rule()).isEqualTo("rail.verification");
        assertThat(onlyReplyTo(pr, "race")).contains("was dropped", "a.txt:20:BROKEN", "Exit code 3");
        assertThat(pr.thread("race").isResolved()).isFalse();
        assertThat(pr.worker().tasks("fix"))
                .filteredOn(task -> task.input().has("failure"))
                .map(task -> task.input().path("failure").asString())
                .satisfiesExactly(
                        log -> assertThat(log).contains("a.txt:20:BROKEN"),
                        log -> assertThat(log).contains("a.txt:20:BROKEN"),
                        log -> assertThat(log).contains("b.txt:30:BROKEN"));
    }

    @Test
    void overlappingFixesAreRedoneSequentially() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        pr.worker()
                .fixes("Off by one", "Counted from zero.", task -> task.replace("c.txt", "line 40", "line 40 first"));
        pr.worker().fixes("leak", "Closed it.", task -> task.replace("c.txt", "line 40", "line 40 second"));

        assertThat(register(singleIteration(pr)).converges().needsYou()).isZero();
        assertThat(pr.file("c.txt")).endsWith("line 40 second first\n");
    }

    @Test
    void nothingIsPushedForAFixerThatDeclinesGivesUpOrClaimsAFixWithNoDiff() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "A leak."), on("b.txt", 1, "A race."), on("c.txt", 1, "Off by one.")));
        pr.worker().reports("leak", "DECLINED", "The caller closes it.", task -> task.write("a.txt", "a stray edit\n"));
        pr.worker().reports("race", "BLOCKED", "The lock is in another repository.", task -> {});
        pr.worker().fixes("Off by one", "All done.", task -> {});

        assertThat(register(singleIteration(pr)).converges().needsYou()).isEqualTo(2);

        assertThat(onlyReplyTo(pr, "leak")).startsWith("Leaving this as it is. The caller closes it.");
        assertThat(onlyReplyTo(pr, "race")).contains("needs a person", "another repository");
        assertThat(onlyReplyTo(pr, "Off by one")).contains("needs a person", "changed nothing");
        assertThat(pr.thread("Off by one").isResolved()).isFalse();
        assertThat(pr.commits()).hasSize(1);
    }
}
