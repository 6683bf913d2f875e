package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.Account;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.Samples;
import java.util.List;
import org.junit.jupiter.api.Test;

/** A host whose schema has none of the recent Copilot members. */
class OlderHostTest extends Scenario {
    @Override
    List<String> settings() {
        github = rig.olderGitHub;
        return List.of("reviewloop.github.url=" + github.url(), "reviewloop.worker.kind=rules");
    }

    @Test
    void theFallbackRequestKeepsThePeopleAndTheLoopConverges() {
        var pr = pullRequest();
        pr.requestReviewFrom(teammate());
        pr.review(Account.outsider("copilot-pull-request-reviewer"), Samples.reviewBody("18-e-clean.md"));
        pr.copilot().will(Script.findings(on("a.txt", 1, "[nitpick] Consider renaming this.")));

        assertThat(register(pr).converges().round()).isEqualTo(2);
        assertThat(pr.mutations()).contains("requestReviewsByLogin");
        assertThat(pr.requestedPeople()).containsExactly(teammate());
        assertThat(pr.thread("renaming").isResolved()).isTrue();
    }

    @Test
    void aRequestWhoseAnswerWasLostIsWaitedOutSinceASecondWouldNotBeRefused() {
        var pr = pullRequest();
        pr.copilot().will(new Script.Silence(false));
        github.faults().once("requestReviewsByLogin", Faults.Fault.BAD_GATEWAY_AFTER_EFFECT);

        register(pr).awaitsReview(0);

        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @Test
    void aRequestThatRegistersNothingHandsOff() {
        var pr = pullRequest();
        pr.copilot().will(new Script.Refusal("REPOSITORY_INELIGIBLE"));

        var loop = register(pr);
        waitOutReadLag(loop);

        assertThat(loop.handsOff()).contains("is unreviewed", "did not add Copilot");
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }
}
