package io.reviewloop.loop.rules;

import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Effort;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewRequest.Outcome;
import io.reviewloop.review.Reviewer;
import io.reviewloop.review.ReviewerRole;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Rules for requesting Copilot's review, waiting for it, and reacting when none comes. {@link BotRules} has the others. */
final class ReviewRequestRules {
    private static final int MAX_TIMEOUTS = 2;
    private static final int MAX_TRANSIENT_FAILURES = 5;

    private ReviewRequestRules() {}

    static ReviewerNeed need(RuleInput input, ReviewerRole role) {
        Reviewer copilot = input.snapshot().reviewer();
        Optional<CarriedState> askedEarlier = input.earlier()
                .filter(state -> role == ReviewerRole.OPTIONAL
                        && input.head().equals(state.reviews().askedOfCopilot()));
        // GitHub may still list an earlier run's request, which must not start a second time-out.
        Optional<Step> waiting = askedEarlier
                .flatMap(state -> CarriedStateRules.unanswered(state, input))
                .map(request -> awaitReview(input, request.head(), request.at()))
                .orElseGet(() -> awaitReview(input));
        if (waiting.orElse(null) instanceof Step.Wait wait) {
            return new ReviewerNeed.Await(copilot, wait);
        }
        if (role == ReviewerRole.OPTIONAL) {
            // It gets one request for each head, whatever comes of that.
            boolean asked = input.requestsForHead(copilot.name()).stream()
                    .anyMatch(request -> request.run() == input.run() && request.outcome() != Outcome.UNKNOWN);
            return asked || askedEarlier.isPresent() || hasReadHead(input)
                    ? ReviewerNeed.NOTHING
                    : new ReviewerNeed.Request(copilot);
        }
        if (ConvergenceRules.isProvenByCopilot(input) && !input.snapshot().isReviewPending()) {
            return ReviewerNeed.NOTHING;
        }
        return afterFailedRequest(input)
                .<ReviewerNeed>map(step -> step instanceof Step.Wait wait
                        ? new ReviewerNeed.Retry(wait, !(wait.cause() instanceof Cause.ReviewerQuota))
                        : new ReviewerNeed.GiveUp(step))
                .orElseGet(() -> new ReviewerNeed.Request(copilot));
    }

    /** Whether the latest real review is of the current diff, whatever it found. */
    static boolean hasReadHead(RuleInput input) {
        return input.snapshot()
                .latestRound()
                .map(input::seen)
                .filter(seen -> seen.isReviewOf(input.head()) && !BaseChangeRules.baseChangedAfter(input, seen))
                .isPresent();
    }

    static @Nullable Effort effort(RuleInput input) {
        return Stream.of(
                        input.loop().options().effort(),
                        input.settings().effort(),
                        input.limits().effort())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    static boolean wasRejected(RuleInput input) {
        return Lists.last(input.unansweredRequests())
                .filter(request -> request.outcome() == Outcome.REFUSED || request.outcome() == Outcome.IGNORED)
                .isPresent();
    }

    /** GitHub may stop listing the reviewer while it works, so only a review or the deadline ends the wait. */
    private static Optional<Step> awaitReview(RuleInput input) {
        return Lists.last(accepted(input)).flatMap(request -> awaitReview(input, request.headOid(), request.at()));
    }

    static Optional<Step> awaitReview(RuleInput input, CommitId head, Instant askedAt) {
        return input.waitUntil(
                askedAt.plus(input.limits().reviewTimeout()), new Cause.ReviewPending(input.reviewerName(), head));
    }

    private static List<ReviewRequest> accepted(RuleInput input) {
        return input.unansweredRequests().stream()
                .filter(ReviewRequest::isAccepted)
                .toList();
    }

    /** Failures in earlier runs do not count, because a person has asked for another try by resuming. */
    private static Optional<Step> afterFailedRequest(RuleInput input) {
        ReviewRequest request = Lists.last(input.unansweredRequests()).orElse(null);
        if (request != null) {
            return request.run() == input.run() ? afterRequest(input, request) : Optional.empty();
        }
        Review latest = Lists.last(input.snapshot().reviews()).orElse(null);
        return latest != null
                        && latest.report() instanceof ReviewReport.Failure failure
                        && input.seen(latest).run() == input.run()
                ? afterNotice(input, input.seen(latest), failure)
                : Optional.empty();
    }

    private static Optional<Step> afterRequest(RuleInput input, ReviewRequest request) {
        return switch (request.outcome()) {
            case UNKNOWN -> Optional.empty();
            case TAKEN, BY_OTHERS -> afterTimeout(input);
            case NO_QUOTA -> awaitQuota(input, request.at());
            case REFUSED -> handOffRejected(input, request.rejection());
            case IGNORED ->
                input.waitUntil(input.nextReadBack(request.at()), new Cause.RequestNotShown())
                        .or(() -> handOffRejected(input, null));
        };
    }

    private static Optional<Step> handOffRejected(RuleInput input, @Nullable String detail) {
        return RuleInput.handOff(new Cause.ReviewRequestRejected(input.reviewerName(), input.head(), detail));
    }

    private static Optional<Step> afterTimeout(RuleInput input) {
        long timeouts = accepted(input).stream()
                .filter(request -> request.run() == input.run())
                .count();
        return timeouts < MAX_TIMEOUTS
                ? Optional.empty()
                : RuleInput.handOff(new Cause.ReviewTimedOut(
                        input.reviewerName(), input.head(), input.limits().reviewTimeout()));
    }

    private static Optional<Step> awaitQuota(RuleInput input, Instant since) {
        Instant until = since.plus(input.limits().quotaRetry());
        return input.waitUntil(until, new Cause.ReviewerQuota(input.reviewerName(), until));
    }

    private static Optional<Step> afterNotice(RuleInput input, StoredReview notice, ReviewReport.Failure failure) {
        return switch (failure.cause()) {
            case TRANSIENT -> afterError(input, notice);
            case QUOTA -> awaitQuota(input, notice.submittedAt());
            case TOO_LARGE, NO_FILES, BILLING, INELIGIBLE, OTHER -> handOffAfterNotice(input, notice, failure);
        };
    }

    private static Optional<Step> handOffAfterNotice(
            RuleInput input, StoredReview notice, ReviewReport.Failure failure) {
        CommitId head = notice.commitOid() != null ? notice.commitOid() : notice.requestedHead();
        return !input.head().equals(head) || BaseChangeRules.baseChangedAfter(input, notice)
                ? Optional.empty()
                : RuleInput.handOff(new Cause.ReviewDeclined(
                        input.reviewerName(), input.head(), failure.cause(), failure.notice()));
    }

    private static Optional<Step> afterError(RuleInput input, StoredReview notice) {
        int consecutiveFailures = 0;
        for (StoredReview review : input.stored().reviews()) {
            if (review.reviewer().equals(notice.reviewer())) {
                consecutiveFailures =
                        review.round() == null && review.run() == input.run() ? consecutiveFailures + 1 : 0;
            }
        }
        if (consecutiveFailures >= MAX_TRANSIENT_FAILURES) {
            return RuleInput.handOff(
                    new Cause.ReviewKeepsFailing(input.reviewerName(), consecutiveFailures, notice.url()));
        }
        return input.waitUntil(
                notice.seenAt().plus(input.backoff(consecutiveFailures)),
                new Cause.ReviewErrored(input.reviewerName()));
    }

    /** Counts the requests that may have been paid for. Retries without quota must not use up the round limit. */
    static long countInThisRun(RuleInput input) {
        return input.stored().requests().stream()
                .filter(request -> request.reviewer().equals(input.reviewerName()))
                .filter(request ->
                        request.run() == input.run() && request.mayBePaidByUs() && !gotQuotaNotice(input, request))
                .count();
    }

    /** A quota notice answers only the latest request. An earlier one may still cause a paid review. */
    private static boolean gotQuotaNotice(RuleInput input, ReviewRequest request) {
        boolean askedAgain = input.stored().requests().stream()
                .anyMatch(later -> later.id() > request.id()
                        && Objects.equals(later.answeredBy(), request.answeredBy())
                        && later.outcome() == Outcome.TAKEN);
        return !askedAgain
                && input.snapshot().reviews().stream()
                        .filter(review -> review.id().equals(request.answeredBy()))
                        .anyMatch(review -> review.report() instanceof ReviewReport.Failure failure
                                && failure.cause() == ReviewReport.Cause.QUOTA);
    }
}
