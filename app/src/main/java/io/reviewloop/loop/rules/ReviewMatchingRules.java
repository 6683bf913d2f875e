package io.reviewloop.loop.rules;

import io.reviewloop.platform.Lists;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewRequest;
import java.time.Duration;
import java.util.List;
import java.util.function.Predicate;

/** Links a new review to the requests that it answers. GitHub does not record that link. */
final class ReviewMatchingRules {
    /** A review's time comes from GitHub's clock, and a request's from ours. */
    private static final Duration CLOCK_SKEW = Duration.ofMinutes(1);

    private ReviewMatchingRules() {}

    /**
     * Returns the requests among {@code open} that the review answers, oldest first. One review can answer several,
     * because a request is repeated after a timeout, and it names a later commit if the head moved while it ran. So it
     * answers every request to its reviewer, except those that may still bring a review of their own.
     */
    static List<ReviewRequest> answeredBy(RuleInput input, Review review, List<ReviewRequest> open) {
        // After a force-push, the review's commit may not be the one that was reviewed.
        boolean commitIsReliable = !input.snapshot().timeline().forcePushedSince(review.submittedAt());
        long lastForCommit = Lists.last(open.stream()
                        .filter(request -> commitIsReliable
                                && request.isAccepted()
                                && request.headOid().equals(review.commitOid()))
                        .toList())
                .map(ReviewRequest::id)
                .orElse(Long.MAX_VALUE);
        Predicate<ReviewRequest> isForLaterHead =
                request -> request.id() > lastForCommit && !request.headOid().equals(review.commitOid());
        // Each of these may bring a review against the old base, and none of those may become the proof.
        List<ReviewRequest> furtherStale =
                open.stream().filter(request -> isStale(input, request)).skip(1).toList();
        // Head and time say nothing about a request by others, since we know only when we noticed it.
        return open.stream()
                .filter(request -> !furtherStale.contains(request))
                .filter(request ->
                        !request.mayBePaidByUs() || !(isAfter(request, review) || isForLaterHead.test(request)))
                .toList();
    }

    /** Whether the request started a review before the base branch changed. */
    static boolean isStale(RuleInput input, ReviewRequest request) {
        return request.isAccepted() && (request.stale() || BaseChangeRules.baseHasJustChanged(input));
    }

    private static boolean isAfter(ReviewRequest request, Review review) {
        return request.at().isAfter(review.submittedAt().plus(CLOCK_SKEW));
    }
}
