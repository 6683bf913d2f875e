package io.reviewloop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Effort;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.ReviewRequest.Outcome;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Step;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Asking for a review, waiting for it, and what to do when none comes. */
final class Requests {
    private static final int MOST_TIMEOUTS = 2;
    private static final int MOST_TRANSIENT_FAILURES = 5;

    private Requests() {}

    static Step request(Situation at) {
        return new Step.RequestReview(
                effort(at), Spend.ofNext(at), "Asking Copilot to review %s.".formatted(at.shortHead()));
    }

    static @Nullable Effort effort(Situation at) {
        return Stream.of(
                        at.ledger().loop().options().effort(),
                        at.policy().repository().effort(),
                        at.limits().effort())
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
    }

    static boolean wasRefused(Situation at) {
        return Lists.last(at.ledger().unansweredRequests())
                .filter(request -> request.outcome() == Outcome.REFUSED || request.outcome() == Outcome.IGNORED)
                .isPresent();
    }

    /** The list of requested reviewers can empty while Copilot works, so only a review or the deadline ends the wait. */
    static Optional<Step> awaitReview(Situation at) {
        if (at.singleIteration() || at.mode() == Mode.DRY_RUN) {
            return Optional.empty();
        }
        return Lists.last(accepted(at))
                .flatMap(request -> at.waitUntil(
                        request.at().plus(at.limits().reviewTimeout()),
                        Step.Cause.REVIEW,
                        "Waiting for Copilot to review %s."
                                .formatted(request.headOid().abbreviated())));
    }

    static List<ReviewRequest> accepted(Situation at) {
        return at.ledger().unansweredRequests().stream()
                .filter(ReviewRequest::isAccepted)
                .toList();
    }

    /** Setbacks of earlier runs do not count: by resuming, a person has asked for another try. */
    static Optional<Step> afterSetback(Situation at) {
        ReviewRequest request = Lists.last(at.ledger().unansweredRequests()).orElse(null);
        if (request != null) {
            return request.run() == at.run() ? afterRequest(at, request) : Optional.empty();
        }
        Review latest = Lists.last(at.snapshot().reviews()).orElse(null);
        return latest != null
                        && latest.report() instanceof Report.Failure failure
                        && at.seen(latest).run() == at.run()
                ? afterNotice(at, at.seen(latest), failure)
                : Optional.empty();
    }

    private static Optional<Step> afterRequest(Situation at, ReviewRequest request) {
        return switch (request.outcome()) {
            case UNKNOWN -> Optional.empty();
            case TAKEN, BY_OTHERS -> afterTimeout(at);
            case NO_QUOTA -> awaitQuota(at, request.at());
            case REFUSED -> unreviewed(at, requireNonNull(request.refusal()));
            case IGNORED ->
                at.waitUntil(
                                at.nextReadBack(request.at()),
                                Step.Cause.READ_BACK,
                                "Checking whether GitHub took the request for a review.")
                        .or(
                                () -> unreviewed(
                                        at,
                                        "GitHub answered the request but did not add Copilot as a reviewer. Check that Copilot code review is enabled for this repository and account."));
        };
    }

    private static Optional<Step> afterTimeout(Situation at) {
        long timeouts = accepted(at).stream()
                .filter(request -> request.run() == at.run())
                .count();
        return timeouts < MOST_TIMEOUTS
                ? Optional.empty()
                : Situation.handOff(
                        "Copilot was asked twice to review %s, and no review came within %s either time. Push a real change, which often wakes it, then resume."
                                .formatted(
                                        at.shortHead(),
                                        Prose.duration(at.limits().reviewTimeout())));
    }

    /** Where a single iteration that was forced on us ends. */
    private static Optional<Step> unreviewed(Situation at, String why) {
        return Situation.handOff(
                "Every finding so far is answered, but the head, %s, is unreviewed. %s You can also request Copilot's review on GitHub yourself. Then resume."
                        .formatted(at.shortHead(), why));
    }

    private static Optional<Step> awaitQuota(Situation at, Instant since) {
        Instant until = since.plus(at.limits().quotaRetry());
        return at.waitUntil(
                until,
                Step.Cause.QUOTA,
                "Copilot's quota is used up. ReviewLoop asks again at %s; to go on sooner, raise the quota and resume."
                        .formatted(Prose.time(until)));
    }

    private static Optional<Step> afterNotice(Situation at, SeenReview notice, Report.Failure failure) {
        return switch (failure.cause()) {
            case TRANSIENT -> afterError(at, notice);
            case QUOTA -> awaitQuota(at, notice.submittedAt());
            case TOO_LARGE -> notReviewed(at, notice, failure, "The diff is too large: split the pull request");
            case NO_FILES ->
                notReviewed(
                        at,
                        notice,
                        failure,
                        "Copilot skips dependency files, logs and images: review those yourself, or push a change that it can read");
            case BILLING ->
                notReviewed(at, notice, failure, "Set up Copilot billing for the account that requests reviews");
            case INELIGIBLE ->
                notReviewed(
                        at, notice, failure, "Give the account that requests reviews access to Copilot code review");
            case OTHER -> notReviewed(at, notice, failure, "Deal with the cause that it gives");
        };
    }

    private static Optional<Step> notReviewed(Situation at, SeenReview notice, Report.Failure failure, String remedy) {
        CommitId head = notice.commitOid() != null ? notice.commitOid() : notice.requestedHead();
        return !at.snapshot().head().equals(head) || BaseChanges.cameAfter(at, notice)
                ? Optional.empty()
                : Situation.handOff("Copilot did not review %s: \"%s\" %s, then resume."
                        .formatted(at.shortHead(), failure.notice(), remedy));
    }

    private static Optional<Step> afterError(Situation at, SeenReview notice) {
        int inARow = 0;
        for (SeenReview review : at.ledger().reviews()) {
            inARow = review.round() == null && review.run() == at.run() ? inARow + 1 : 0;
        }
        if (inARow >= MOST_TRANSIENT_FAILURES) {
            return Situation.handOff("Copilot failed to review %d times in a row; see %s. Resume when it works again."
                    .formatted(inARow, notice.url()));
        }
        return at.waitUntil(
                notice.seenAt().plus(at.backoff(inARow)),
                Step.Cause.RETRY,
                "Copilot hit an error instead of reviewing. Asking again shortly.");
    }

    /** Those that may have bought a review. Waiting out a quota must not use the limit up. */
    static long madeInThisRun(Situation at) {
        return at.ledger().requests().stream()
                .filter(request -> request.run() == at.run()
                        && (request.outcome() == Outcome.TAKEN || request.outcome() == Outcome.UNKNOWN)
                        && !metQuotaNotice(at, request))
                .count();
    }

    /** A notice answers the latest request. One that timed out before it may still buy a review. */
    private static boolean metQuotaNotice(Situation at, ReviewRequest request) {
        boolean askedAgain = at.ledger().requests().stream()
                .anyMatch(later -> later.id() > request.id()
                        && later.knownReviews() == request.knownReviews()
                        && later.outcome() == Outcome.TAKEN);
        return !askedAgain
                && at.ledger().reviews().stream()
                        .skip(request.knownReviews())
                        .limit(1)
                        .flatMap(answer -> at.snapshot().reviews().stream()
                                .filter(review -> review.id().equals(answer.id())))
                        .anyMatch(review -> review.report() instanceof Report.Failure failure
                                && failure.cause() == Report.Cause.QUOTA);
    }
}
