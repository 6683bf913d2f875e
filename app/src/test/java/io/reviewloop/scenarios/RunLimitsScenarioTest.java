package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.worker.Recap;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the limits on rounds and work slots. */
class RunLimitsScenarioTest extends ScenarioTestBase {
    @Test
    void maxRoundsHandsOffWithARecapWhateverTheJudgeSaysAndResumingRenewsIt() {
        rig.changeSettings("reviewloop.max-rounds=1");
        var pr = pullRequest();
        pr.copilot().willAlways(round -> CopilotScript.findings(on("a.txt", round, "Point " + round)));
        pr.worker().recaps("CONTINUE", "Worth it.");
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("1 round", "reviewloop.max-rounds");
        assertThat(loop.recaps())
                .extracting(Recap::round, Recap::verdict)
                .containsExactly(tuple(1, Recap.Verdict.CONTINUE));
        assertThat(pr.copilot().requests()).isEqualTo(1);

        loop.resume().handsOff();
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void maxRoundsAlsoStopsALoopWithAutomaticReviewsOnPush() {
        rig.changeSettings("reviewloop.max-rounds=1");
        var pr = pullRequest();
        pr.copilot().reviewOnPush();
        pr.copilot().willAlways(round -> CopilotScript.findings(on("a.txt", round, "Point " + round)));

        assertThat(register(pr).handsOff()).contains("reviewloop.max-rounds");
        assertThat(pr.commits()).hasSize(3);
    }

    @Test
    void reviewRequestsWhoseResponsesWereLostCountTowardsMaxRounds() {
        rig.changeSettings("reviewloop.max-rounds=2");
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
        rig.changeSettings("reviewloop.max-rounds=2");
        var pr = pullRequest();
        pr.copilot().will(sampleReview("22-fail-quota-limit.md"), sampleReview("22-fail-quota-limit.md"));
        var loop = register(pr);

        String first = loop.reaches(LoopState.BLOCKED).reason();
        rig.clock.advance(Duration.ofMinutes(61));
        loop.until(view -> view.state() == LoopState.BLOCKED && !view.reason().equals(first));
        rig.clock.advance(Duration.ofMinutes(61));

        assertThat(loop.converges().round()).isEqualTo(1);
    }

    /** Of the four slots, the last is kept for a repository that has none. */
    @Test
    void slowWorkWaitsForASlotAndDelaysNoOtherLoop() {
        var repository = repository(Map.of("README.md", "# Ferry\n"));
        List<PausePoint> slowWork = Stream.generate(PausePoint::new).limit(3).toList();
        for (PausePoint pausePoint : slowWork) {
            var slow = pullRequestWithAFindingToDecline(repository);
            slow.worker().isUnavailableFor(task -> {
                pausePoint.pauseHere();
                return false;
            });
            register(slow);
        }
        slowWork.forEach(PausePoint::awaitReached);

        var queued = register(pullRequestWithAFindingToDecline(repository));
        queued.until(loop -> loop.reason().contains("work slots"));
        register(repository.openPullRequest("Clean", Map.of("a.txt", "a\n"))).converges();

        slowWork.forEach(PausePoint::release);
        assertThat(queued.converges().needsYou()).isZero();
    }

    private static FakePullRequest pullRequestWithAFindingToDecline(FakeRepository repository) {
        var pr = repository.openPullRequest("Edit", Map.of("a.txt", "a\n"));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        return pr;
    }
}
