package io.reviewloop.loop.rules;

import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.review.ReviewRequest;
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
}
