package io.reviewloop.scenarios.settings;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.scenarios.ScenarioTestBase;
import io.reviewloop.testing.SampleData;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Tests a GitHub host whose schema lacks the recent Copilot fields and mutations. */
class OlderGitHubHostTest extends ScenarioTestBase {
    @Override
    protected List<String> settings() {
        github = rig.olderGitHub;
        return List.of("reviewloop.github.url=" + github.url(), "reviewloop.worker.kind=rules");
    }

    @Test
    void theFallbackReviewRequestKeepsRequestedReviewersAndTheLoopConverges() {
        var pr = pullRequest();
        pr.requestReviewFrom(teammate());
        pr.review(FakeAccount.outsider("copilot-pull-request-reviewer"), SampleData.reviewBody("18-e-clean.md"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "[nitpick] Consider renaming this.")));

        assertThat(register(pr).converges().round()).isEqualTo(2);
        assertThat(pr.mutations()).contains("requestReviewsByLogin");
        assertThat(pr.requestedPeople()).containsExactly(teammate());
        assertThat(pr.thread("renaming").isResolved()).isTrue();
    }

    @Test
    void aRequestWhoseResponseWasLostIsNotRepeatedBecauseADuplicateWouldBeAccepted() {
        var pr = pullRequest();
        pr.copilot().will(new CopilotScript.Silence(false));
        github.faults().once("requestReviewsByLogin", FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);

        register(pr).awaitsReview(0);

        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @Test
    void aRequestThatDoesNotAddCopilotHandsOff() {
        var pr = pullRequest();
        pr.copilot().will(new CopilotScript.Rejection("REPOSITORY_INELIGIBLE"));

        var loop = register(pr);
        waitOutReadLag(loop);

        assertThat(loop.handsOff()).contains("is unreviewed", "did not add Copilot");
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }
}
