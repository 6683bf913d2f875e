package io.reviewloop.loop.rules;

import io.reviewloop.loop.Change;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewerState;
import java.time.Instant;

/** Decides whether a review saw a diff against a base that the pull request no longer has. */
final class BaseChangeRules {
    private BaseChangeRules() {}

    /** Whether this snapshot is the first to show another base branch. */
    static boolean baseHasJustChanged(RuleInput input) {
        PullRequestTracking before = input.loop().tracking();
        return before != null && !before.baseBranch().equals(input.pullRequest().baseBranch());
    }

    static boolean baseChangedAfter(RuleInput input, StoredReview review) {
        return review.stale() || input.snapshot().timeline().baseChangedSince(earliestStart(input, review));
    }

    /** A reviewer reads the diff when it starts, which may be a whole timeout ago unless we made the request. */
    private static Instant earliestStart(RuleInput input, StoredReview review) {
        return input.stored().requests().stream()
                .filter(request -> review.id().equals(request.answeredBy()) && request.isAccepted())
                .findFirst()
                .filter(request -> request.outcome() == ReviewRequest.Outcome.TAKEN)
                .map(ReviewRequest::at)
                .orElseGet(() -> review.submittedAt().minus(input.limits().reviewTimeout()));
    }

    /**
     * Whether a clean result is in a comment that was edited after the base changed, and nothing shows that the result
     * is as new as that edit.
     */
    static boolean mayBeLeftFromOldBase(RuleInput input, String bot, ReviewerState.Source source) {
        Instant changed = input.snapshot().timeline().lastBaseChange();
        if (changed == null
                || source.createdAt().isAfter(changed)
                || !source.at().isAfter(changed)) {
            return false;
        }
        if (ReviewerStatusRules.wasSeenRunningAfter(input, bot, changed)) {
            return false;
        }
        boolean readWithOldBase = input.stored().reviews().stream()
                .anyMatch(review -> review.reviewer().equals(bot)
                        && review.round() != null
                        && review.isReviewOf(input.head())
                        && baseChangedAfter(input, review));
        boolean provenEarlier = input.earlier()
                .filter(state -> state.seenUntil().isAfter(changed))
                .filter(state -> !state.head().equals(input.head())
                        || state.reviews().headReadBy().contains(bot))
                .isPresent();
        return readWithOldBase || !(provenEarlier || wasPushedAfter(input, changed));
    }

    private static boolean wasPushedAfter(RuleInput input, Instant time) {
        PullRequestTracking tracking = BranchActivityRules.updateTracking(input);
        return (tracking.headMoved() && tracking.headSince().isAfter(time))
                || input.snapshot().timeline().forcePushedSince(time.plusSeconds(1))
                || input.ownPushAtHead()
                        .map(Change::pushedAt)
                        .filter(time::isBefore)
                        .isPresent();
    }
}
