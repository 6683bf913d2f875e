package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.testing.LoopHandle;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Running a fixer costs money, so its result is reused when the round starts over. */
class FixerResultReuseTest extends ScenarioTestBase {

    private static List<String> filesFixed(FakePullRequest pr) {
        return pr.worker().tasks("fix").stream()
                .map(task -> task.input().at("/findings/0/path").asString())
                .toList();
    }

    @Test
    void aRoundThatIsInterruptedRunsOnlyTheFixerThatHadNotFinished() {
        var pr = pullRequest();
        var pausePoint = new PausePoint();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak."), on("c.txt", 1, "A race.")));
        pr.worker().fixes("race", "Added a lock.", task -> {
            pausePoint.pauseHere();
            task.write("c.txt", "locked\n");
        });
        var loop = register(singleIteration(pr));
        pausePoint.awaitReached();
        LoopHandle.eventually(() -> assertThat(rig.count("fixer_result")).isEqualTo(2));

        loop.act("pause");
        rig.awaitRunningJobs();
        pausePoint.release();
        loop.resume().converges();

        assertThat(filesFixed(pr)).containsExactlyInAnyOrder("a.txt", "b.txt", "c.txt", "c.txt");
        assertThat(loop.rounds().get(0).files()).containsExactly("a.txt", "b.txt", "c.txt");
    }

    @Test
    void aDecisionOnAnOldFindingRunsNoFixerOfTheRoundAgain() {
        var pr = pullRequest();
        var pausePoint = new PausePoint();
        pr.copilot().submit(CopilotScript.findings(on("c.txt", 30, "Is this wanted?"), on("c.txt", 1, "A typo.")));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        pr.worker().judges("wanted", "escalate.unsure", "Only the author knows.");
        pr.worker().fixes("leak", "Closed it.", task -> {
            pausePoint.pauseHere();
            task.write("b.txt", "closed\n");
        });
        var loop = register(pr);
        pausePoint.awaitReached();
        LoopHandle.eventually(() -> assertThat(rig.count("fixer_result")).isEqualTo(2));

        assertThat(rig.api()
                        .post(
                                "/api/v1/findings/" + loop.finding("wanted").id() + "/decision",
                                Map.of("action", "DECLINE", "rationale", "It is."))
                        .status())
                .isEqualTo(200);
        pausePoint.release();

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(filesFixed(pr)).containsExactlyInAnyOrder("c.txt", "a.txt", "b.txt");
    }

    @Test
    void fixesThatDoNotFitInOneCommitGoIntoTheNextAndOneThatIsTooLargeAloneIsEscalated() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak."), on("c.txt", 1, "A race.")));
        pr.worker().fixes("Off by one", "Rewrote it.", task -> task.write("a.txt", "a\n".repeat(1200)));
        pr.worker().fixes("leak", "Rewrote it.", task -> task.write("b.txt", "b\n".repeat(1200)));
        pr.worker().fixes("race", "Rewrote it.", task -> task.write("c.txt", "c\n".repeat(2100)));
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));

        String first = loop.reaches(LoopState.AWAITING_APPROVAL).proposalId();
        loop.approve()
                .until(view -> view.proposalId() != null && !view.proposalId().equals(first));

        assertThat(loop.approve().converges().needsYou()).isEqualTo(1);
        assertThat(pr.commits()).hasSize(3);
        assertThat(onlyReplyTo(pr, "leak")).startsWith("Fixed in " + pr.head());
        assertThat(loop.finding("race").rule()).isEqualTo("rail.oversized");
        assertThat(filesFixed(pr)).containsExactlyInAnyOrder("a.txt", "b.txt", "c.txt");
    }
}
