package io.reviewloop.rules;

import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.SeenReview;
import java.time.Instant;

/** Decides whether a review saw a diff against a base that the pull request no longer has. */
final class BaseChanges {
    private BaseChanges() {}

    static boolean cameAfter(Situation at, SeenReview review) {
        int index = at.ledger().reviews().indexOf(review);
        return index < at.sighting().staleReviews()
                || at.snapshot().timeline().baseChangedSince(earliestStart(at, review, index));
    }

    /** Copilot takes the diff when it starts. Unless we asked for the review, that may be a whole time-out before it arrived. */
    private static Instant earliestStart(Situation at, SeenReview review, int index) {
        return at.ledger().requests().stream()
                .filter(request -> request.knownReviews() == index && request.isAccepted())
                .findFirst()
                .filter(request -> request.outcome() == ReviewRequest.Outcome.TAKEN)
                .map(ReviewRequest::at)
                .orElseGet(() -> review.submittedAt().minus(at.limits().reviewTimeout()));
    }
}
