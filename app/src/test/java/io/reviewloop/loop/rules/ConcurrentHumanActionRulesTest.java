package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.ReviewRequest;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

/**
 * Tests moments at which a person acts between two of ReviewLoop's steps. The simulation reaches each of them only
 * rarely.
 */
class ConcurrentHumanActionRulesTest {
    private static final String CLEAN = "18-e-clean.md";

    @Test
    void anApprovalCoversAResolveThatCouldMergeOnlyUntilSomebodyElsePushes() {
        assertThat(approvedRoundPushedAs(Given.HEAD).decide()).isInstanceOf(Step.Resolve.class);
        assertThat(approvedRoundPushedAs(new CommitId("c".repeat(40))).decide()).isInstanceOf(Step.AwaitApproval.class);
    }

    private static Given approvedRoundPushedAs(CommitId commit) {
        return new Given()
                .review(CLEAN)
                .approvedByTeammate()
                .declinedThread(0, 0)
                .approvedRoundPushedAs(commit);
    }

    @Test
    void aSecondReplyThatWasDeletedIsNotWaitedFor() {
        var given = new Given().declinedThread(1, 0);

        assertThat(given.observeAfter(Duration.ofMinutes(3)))
                .filteredOn(FindingEvent.ThreadStateChanged.class::isInstance)
                .singleElement()
                .matches(news -> ((FindingEvent.ThreadStateChanged) news)
                        .threadState()
                        .claim()
                        .citesRule(BuiltInRule.REPLY_REMOVED));
    }

    @Test
    void aReviewUnderWayIsStaleAfterAChangeOfBaseEvenIfCopilotIsNoLongerListed() {
        var given = new Given().requestTaken().baseWas("release");

        assertThat(given.observed().inputAfter(Duration.ZERO).unansweredRequests())
                .singleElement()
                .matches(ReviewRequest::stale);
    }

    @Test
    void withAutoMergeOnARequestForAReviewWaitsForApproval() {
        var given = new Given().autoMerge();
        var held = (Step.AwaitApproval) given.decide();

        assertThat(held.cause())
                .isEqualTo(new Cause.RequestNeedsApproval(
                        Given.HEAD, new Cause.MergeRisk(Cause.MergeRisk.Kind.AUTO_MERGE, List.of())));
        assertThat(given.approved(held.proposal()).decide()).isInstanceOf(Step.RequestReview.class);
        assertThat(new Given().autoMerge().repositoryFile("merge-guard: off").decide())
                .isInstanceOf(Step.RequestReview.class);
        assertThat(new Given().approvedByTeammate().decide()).isInstanceOf(Step.RequestReview.class);
    }

    @Test
    void anApprovedRoundCoversTheNextRequestUntilSomebodyElsePushes() {
        assertThat(new Given().autoMerge().approvedRoundPushedAs(Given.HEAD).decide())
                .isInstanceOf(Step.RequestReview.class);
        assertThat(new Given()
                        .autoMerge()
                        .approvedRoundPushedAs(new CommitId("c".repeat(40)))
                        .decide())
                .isInstanceOf(Step.AwaitApproval.class);
    }

    @Test
    void aBotsApprovalIsReportedAsComingFromABot() {
        var cause = (Cause.RoundNeedsApproval)
                new Given().approvedByBot().declinedThread(0, 0).decide().cause();
        assertThat(cause.risk().approvers()).containsExactly("the bot renovate");
    }
}
