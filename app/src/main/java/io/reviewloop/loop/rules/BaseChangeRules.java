package io.reviewloop.loop.rules;

import io.reviewloop.loop.StoredReview;
import io.reviewloop.review.ReviewRequest;
import java.time.Instant;

/** Decides whether a review saw a diff against a base that the pull request no longer has. */
final class BaseChangeRules {
    private BaseChangeRules() {}

    static boolean baseChangedAfter(RuleInput input, StoredReview review) {
        int index = input.stored().reviews().indexOf(review);
        return index < input.tracking().staleReviews()
                || input.snapshot().timeline().baseChangedSince(earliestStart(input, review, index));
    }

    /**
     * Copilot reads the diff when it starts. Unless we requested the review, the start may be as much as one review
     * timeout before the review arrived.
     */
    private static Instant earliestStart(RuleInput input, StoredReview review, int index) {
        return input.stored().requests().stream()
                .filter(request -> request.knownReviews() == index && request.isAccepted())
                .findFirst()
                .filter(request -> request.outcome() == ReviewRequest.Outcome.TAKEN)
                .map(ReviewRequest::at)
                .orElseGet(() -> review.submittedAt().minus(input.limits().reviewTimeout()));
    }
}
