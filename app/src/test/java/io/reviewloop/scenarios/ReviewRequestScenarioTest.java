package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Proof;
import io.reviewloop.loop.Round;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.testing.LoopHandle;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

class ReviewRequestScenarioTest extends ScenarioTestBase {
    @Test
    void aCleanReviewOfTheHeadIsTheProofAndARequestedPersonStaysRequested() {
        var pr = pullRequest();
        pr.requestReviewFrom(teammate());
        var loop = register(Map.of("pullRequest", pr.url(), "effort", "LITE"));

        Proof proof = loop.converges().proof();

        assertThat(proof.headOid()).isEqualTo(new CommitId(pr.head())).isEqualTo(proof.reviewCommitOid());
        assertThat(proof.escalated()).isEmpty();
        assertThat(loop.rounds())
                .extracting(Round::effort, Round::submittedAt)
                .containsExactly(tuple("LITE", proof.submittedAt()));
        assertThat(pr.requestedPeople()).containsExactly(teammate());
    }

    @Test
    void anExistingCleanReviewNeedsOnlyAStatusCommentWhichIsPostedAgainIfDeleted() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.clean());

        register(pr).converges();

        assertThat(pr.mutations()).containsExactly("addComment");

        pr.delete(pr.comments().get(0));
        register(pr).converges();

        assertThat(statusComment(pr)).contains("converged");
    }

    @Test
    void aReviewThatARulesetStartsIsNotRequestedAgain() {
        var pr = pullRequest();
        pr.copilot().reviewOnPush();
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")), new CopilotScript.Silence(true));
        var loop = register(pr);

        loop.awaitsReview(1);
        pr.copilot().submit(CopilotScript.clean());

        assertThat(loop.converges().round()).isEqualTo(2);
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @Test
    void aReviewThatNeverComesIsRequestedOnceMoreAndThenHandedOff() {
        var pr = pullRequest();
        pr.copilot().willAlways(number -> new CopilotScript.Silence(true));
        var loop = register(pr);

        loop.awaitsReview(0);
        assertThat(pr.copilot().requests()).isEqualTo(1);
        rig.clock.advance(Duration.ofMinutes(21));
        LoopHandle.eventually(() -> assertThat(pr.copilot().requests()).isEqualTo(2));
        loop.awaitsReview(0);
        rig.clock.advance(Duration.ofMinutes(21));

        assertThat(loop.handsOff()).contains("asked twice", "20 minutes", "Push a real change");
        assertThat(pr.copilot().requests()).isEqualTo(2);

        pr.copilot().submit(CopilotScript.clean());
        loop.resume().converges();
        assertThat(pr.copilot().requests()).as("a late review still counts").isEqualTo(2);
    }

    @Test
    void aReviewIsRequestedOnlyOnceGitHubShowsOurPushAndEveryThreadIsHandled() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("b.txt", 1, "Outdated, and still open.")));
        pr.push(Map.of("b.txt", "rewritten\n"));
        github.lagReads(Duration.ofHours(1));
        var loop = register(pr);

        loop.until(view -> view.reason().startsWith("Waiting for GitHub to show commit"));
        assertThat(pr.mutations()).isEmpty();
        github.lagReads(Duration.ZERO);

        assertThat(loop.converges().proof().headOid())
                .isEqualTo(new CommitId(pr.commits().get(2).oid()));
        assertThat(pr.mutations())
                .startsWith(
                        "addPullRequestReviewThreadReply",
                        "addPullRequestReviewThreadReply",
                        "resolveReviewThread",
                        "resolveReviewThread",
                        "requestCopilotCodeReview");
    }

    @Test
    void aMergeInTheMiddleOfAFixEndsTheLoopWithNothingWritten() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.worker().fixes("Off by one", "Counted from zero.", task -> {
            task.write("a.txt", "fixed\n");
            pr.merge();
        });

        assertThat(register(pr).reaches(LoopState.CLOSED).reason()).contains("merged");
        assertThat(pr.commits()).hasSize(1);
        assertThat(pr.mutations()).isEmpty();
    }

    @Test
    void aSingleIterationAnswersAndRequestsNothing() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        String reviewed = pr.head();

        Proof proof = register(singleIteration(pr)).converges().proof();

        assertThat(proof)
                .extracting(Proof::singleIteration, Proof::headOid, Proof::reviewCommitOid)
                .containsExactly(true, new CommitId(pr.head()), new CommitId(reviewed));
        assertThat(pr.thread("Off by one").isResolved()).isTrue();
        assertThat(pr.copilot().requests()).isZero();
    }

    @Test
    void aRefusedRequestForcesASingleIterationThatEndsInAHandOff() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.copilot().will(new CopilotScript.Rejection("ACTOR_INELIGIBLE"));

        assertThat(register(pr).handsOff())
                .contains("is unreviewed", "Copilot licence", "request Copilot's review on GitHub yourself");
        assertThat(pr.thread("Rename").isResolved()).isTrue();
    }

    @Test
    void aTokenThatMayNotRequestIsToldWhatItLacks() {
        github.faults().always("requestCopilotCodeReview", FaultInjector.Fault.FORBIDDEN);

        assertThat(register(pullRequest()).handsOff())
                .contains("is unreviewed", "Resource not accessible", "Pull requests");
    }
}
