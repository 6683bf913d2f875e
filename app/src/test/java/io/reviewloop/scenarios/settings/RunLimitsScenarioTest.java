package io.reviewloop.scenarios.settings;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.worker.Recap;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests a service with low limits on rounds, work slots and build time. */
class RunLimitsScenarioTest extends ScenarioTestBase {
    @Override
    protected List<String> settings() {
        return List.of("reviewloop.max-rounds=2", "reviewloop.worker.slots=1", "reviewloop.verify.timeout=3s");
    }

    @Test
    void maxRoundsHandsOffWithARecapWhateverTheJudgeSaysAndResumingRenewsIt() {
        var pr = pullRequest();
        pr.copilot()
                .willAlways(round -> CopilotScript.findings(
                        on("a.txt", round, "First of " + round), on("b.txt", round, "Second of " + round)));
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("2 rounds", "reviewloop.max-rounds");
        assertThat(loop.recaps())
                .extracting(Recap::round, Recap::verdict)
                .containsExactly(tuple(2, Recap.Verdict.CONTINUE));
        assertThat(pr.copilot().requests()).isEqualTo(2);

        loop.resume().handsOff();
        assertThat(pr.copilot().requests()).isEqualTo(4);
    }

    @Test
    void maxRoundsAlsoStopsALoopWithAutomaticReviewsOnPush() {
        var pr = pullRequest();
        pr.copilot().reviewOnPush();
        pr.copilot().willAlways(round -> CopilotScript.findings(on("a.txt", round, "Point " + round)));

        assertThat(register(pr).handsOff()).contains("reviewloop.max-rounds");
        assertThat(pr.commits()).hasSize(4);
    }

    @Test
    void reviewRequestsWhoseResponsesWereLostCountTowardsMaxRounds() {
        var pr = pullRequest();
        pr.copilot().willAlways(number -> new CopilotScript.Silence(false));
        github.faults().always("requestCopilotCodeReview", FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);
        var loop = register(pr);
        waitOutReadLagUntil(loop, () -> loop.current().state().hasEnded());

        assertThat(loop.handsOff()).contains("reviewloop.max-rounds");
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void waitingOutAQuotaUsesNoRounds() {
        var pr = pullRequest();
        pr.copilot().will(sampleReview("22-fail-quota-limit.md"), sampleReview("22-fail-quota-limit.md"));
        var loop = register(pr);

        String first = loop.reaches(LoopState.BLOCKED).reason();
        rig.clock.advance(Duration.ofMinutes(61));
        loop.until(view -> view.state() == LoopState.BLOCKED && !view.reason().equals(first));
        rig.clock.advance(Duration.ofMinutes(61));

        assertThat(loop.converges().round()).isEqualTo(1);
    }

    @Test
    void slowWorkWaitsForASlotAndDelaysNoOtherLoop() {
        var pausePoint = new PausePoint();
        var slow = pullRequest();
        slow.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        slow.worker().fixes("Off by one", "Counted from zero.", task -> pausePoint.pauseHere());
        register(slow);
        pausePoint.awaitReached();

        var queued = pullRequest();
        queued.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A leak.")));
        var queuedLoop = register(queued);
        queuedLoop.until(loop -> loop.reason().contains("work slots"));
        register(pullRequest()).converges();

        pausePoint.release();
        assertThat(queuedLoop.converges().needsYou()).isZero();
    }

    @Test
    void aBuildThatHangsIsStopped() {
        var pr = pullRequestWithRules("verify: if grep -q HANG a.txt; then sleep 600; fi\n");
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A race.")));
        pr.worker().fixes("race", "Added a lock.", task -> task.write("a.txt", "HANG\n"));

        register(pr).converges();

        assertThat(onlyReplyTo(pr, "race")).contains("Stopped after 3 seconds, the time limit of a build.");
    }
}
