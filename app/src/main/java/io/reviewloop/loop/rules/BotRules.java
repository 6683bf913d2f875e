package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.BotPosts;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewRequest.Outcome;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerState;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;

/** Decides what one required or optional bot other than Copilot needs on the head. */
record BotRules(RuleInput input, ReviewBot bot) {
    private static final int MAX_UNANSWERED = 2;
    /** Each request is a comment, so even those that only meet a quota have a limit. */
    private static final int MAX_REQUESTS = 5;

    /** A bot updates its summary and its check within this time of submitting a review. */
    private static final Duration SAME_REVIEW = Duration.ofSeconds(30);

    /** The latest stored review or result of the head, unless it saw another base. */
    static Optional<StoredReview> reviewOfHead(RuleInput input, String reviewer) {
        return Lists.last(resultsForHead(input, reviewer)
                .filter(review -> !BaseChangeRules.baseChangedAfter(input, review))
                .toList());
    }

    private static Stream<StoredReview> resultsForHead(RuleInput input, String reviewer) {
        return input.stored().reviews().stream()
                .filter(review -> review.reviewer().equals(reviewer)
                        && review.round() != null
                        && review.isReviewOf(input.head()));
    }

    static List<BotPosts.Request> requestComments(RuleInput input, ReviewBot bot) {
        return input.snapshot().botPosts().requests().stream()
                .filter(comment ->
                        comment.reviewer().equals(bot.key()) && comment.head().equals(input.head()))
                .toList();
    }

    /** Whether GitHub shows more request comments for the head than the database knows to have been posted. */
    static boolean showsUnconfirmedRequest(RuleInput input, ReviewBot bot) {
        return requestComments(input, bot).size()
                > input.requestsForHead(bot.name()).stream()
                        .filter(ReviewRequest::isAccepted)
                        .count();
    }

    static Optional<ReviewRequest> unconfirmedRequest(RuleInput input, ReviewBot bot) {
        return Lists.last(input.requestsForHead(bot.name())).filter(request -> request.outcome() == Outcome.UNKNOWN);
    }

    ReviewerState state() {
        return input.snapshot().listed().stateOf(bot);
    }

    /** A review in an unknown format counts too, because its doubt blocks the loop until a person has read it. */
    boolean hasReadHead() {
        return reviewOfHead(input, bot.name())
                .filter(review -> switch (state().kind()) {
                    case CLEAN -> true;
                    case FINDINGS -> !awaitsFindings();
                    case UNKNOWN ->
                        input.stored()
                                .findingFor(ReviewBodyObserver.doubtKey(review))
                                .isPresent();
                    case NOT_ASKED, RUNNING, LIMITED, SKIPPED, FAILED -> false;
                })
                .isPresent();
    }

    boolean awaitsFindings() {
        return hasUnseenFindings() || mayHaveReviewedAgain();
    }

    /**
     * Whether the bot has just reported findings, well after its latest review of the head. If no review follows, it
     * meant those that it had raised already.
     */
    private boolean mayHaveReviewedAgain() {
        return state() instanceof ReviewerState.Findings findings
                && input.now()
                        .isBefore(findings.source().at().plus(input.limits().readLag()))
                && resultsForHead(input, bot.name())
                        .allMatch(review -> review.submittedAt()
                                .plus(SAME_REVIEW)
                                .isBefore(findings.source().at()));
    }

    /** Whether the bot reports findings on the head, and GitHub shows no review that holds them. */
    boolean hasUnseenFindings() {
        return state() instanceof ReviewerState.Findings findings
                && resultsForHead(input, bot.name()).noneMatch(review -> mayHold(review, findings));
    }

    /** A bot can review one head twice, and an earlier review that raised nothing does not hold the later findings. */
    private boolean mayHold(StoredReview review, ReviewerState.Findings findings) {
        return !review.submittedAt().isBefore(findings.source().at())
                || review.alreadyResolvedThreads() > 0
                || input.hasFinding(
                        finding -> review.id().equals(finding.remark().reviewId()))
                || input.snapshot().threads().stream()
                        .anyMatch(thread ->
                                review.id().equals(thread.firstComment().reviewId()));
    }

    /** Our latest request for the head, if the bot has not answered it. */
    Optional<ReviewRequest> openRequest() {
        return Lists.last(input.requestsForHead(bot.name()).stream()
                        .filter(ReviewRequest::isAccepted)
                        .toList())
                .filter(request -> request.answeredBy() == null);
    }

    /** The notice that the bot shows, if it was first seen on this head or its quota still holds. */
    Optional<StoredReview> notice() {
        if (!(state() instanceof ReviewerState.Reported reported)) {
            return Optional.empty();
        }
        NodeId id = BotObserver.idOf(bot, reported, input.head());
        return input.stored().reviews().stream()
                .filter(review -> review.round() == null && review.id().equals(id))
                .filter(review -> review.isReviewOf(input.head())
                        || (reported instanceof ReviewerState.Limited limited
                                && input.now().isBefore(endOf(limited))))
                .findFirst();
    }

    ReviewerNeed need(ReviewerRole role) {
        if (hasReadHead()) {
            return ReviewerNeed.NOTHING;
        }
        ReviewerNeed need = requiredNeed();
        return role == ReviewerRole.REQUIRED || isWorthWaitingFor(need) ? need : ReviewerNeed.NOTHING;
    }

    /** An optional bot has one time-out, from our first request or else from its first sign of work. */
    private boolean isWorthWaitingFor(ReviewerNeed need) {
        // Each `reviewloop run` has a new database, so only the comments show what earlier runs have asked.
        Optional<Instant> askedEarlier = requestComments(input, bot).stream()
                .findFirst()
                .map(BotPosts.Request::at)
                .filter(at -> showsUnconfirmedRequest(input, bot));
        if (askedEarlier.isPresent()
                && need instanceof ReviewerNeed.Request
                && state() instanceof ReviewerState.Skipped) {
            return false;
        }
        Instant start = askedEarlier
                .or(() -> requestsInRun().stream().findFirst().map(ReviewRequest::at))
                .or(() -> notice().map(StoredReview::seenAt))
                .orElseGet(() -> state() instanceof ReviewerState.Running ? runningSince() : input.now());
        Instant deadline = start.plus(input.limits().reviewTimeout());
        if (need instanceof ReviewerNeed.Retry retry) {
            return retry.holdsRound() && retry.step().until().isBefore(deadline);
        }
        return !(need instanceof ReviewerNeed.GiveUp) && (input.now().isBefore(deadline) || awaitsFindings());
    }

    private ReviewerNeed requiredNeed() {
        Duration timeout = input.limits().reviewTimeout();
        if (awaitsFindings()) {
            return await(input.now().plus(input.limits().readLag()));
        }
        Optional<Instant> deadline = Stream.concat(
                        openRequest().map(ReviewRequest::at).stream(),
                        state() instanceof ReviewerState.Running ? Stream.of(runningSince()) : Stream.empty())
                .max(Comparator.naturalOrder())
                .map(since -> since.plus(timeout));
        if (deadline.filter(input.now()::isBefore).isPresent()) {
            return await(deadline.get());
        }
        Optional<ReviewRequest> last = Lists.last(requestsInRun());
        if (last.filter(request -> request.outcome() == Outcome.REFUSED).isPresent()) {
            return ReviewerNeed.GiveUp.because(new Cause.ReviewRequestRejected(
                    bot.name(), input.head(), last.get().rejection()));
        }
        if (openRequest().isPresent() || state() instanceof ReviewerState.Running) {
            return afterTimeout();
        }
        Optional<StoredReview> notice = notice();
        // Resuming asks for another try, so a notice of an earlier run stops nothing, unless it says how long to wait.
        ReviewerNeed need = notice.filter(seen -> seen.run() == input.run()
                        || (state() instanceof ReviewerState.Limited limited && limited.until() != null))
                .map(this::afterNotice)
                .orElseGet(this::request);
        Instant startsBy = input.tracking().headSince().plus(input.limits().startTimeout());
        boolean mayStillStart = bot.startsByItself()
                && last.isEmpty()
                && input.now().isBefore(startsBy)
                && notice.filter(this::showsThatItWillNotStart).isEmpty();
        return mayStillStart && need instanceof ReviewerNeed.Request ? await(startsBy) : need;
    }

    /** An error or a used-up quota from before the push says nothing about this head, but a pause lasts. */
    private boolean showsThatItWillNotStart(StoredReview notice) {
        return state() instanceof ReviewerState.Skipped
                || !notice.submittedAt().isBefore(input.tracking().headSince());
    }

    private Instant runningSince() {
        return ReviewerStatusRules.since(input, bot.name(), ReviewerState.Kind.RUNNING);
    }

    private ReviewerNeed afterTimeout() {
        long unanswered = requestsInRun().stream()
                .filter(request -> request.isAccepted() && request.answeredBy() == null)
                .count();
        if (unanswered < MAX_UNANSWERED) {
            return request();
        }
        Duration timeout = input.limits().reviewTimeout();
        if (state() instanceof ReviewerState.Unknown unknown) {
            return ReviewerNeed.GiveUp.because(new Cause.ReviewUnreadable(
                    bot.name(), input.head(), unknown.source().url()));
        }
        return ReviewerNeed.GiveUp.because(
                state() instanceof ReviewerState.Running
                        ? new Cause.ReviewTimedOut(bot.name(), input.head(), timeout)
                        : new Cause.ReviewNotStarted(bot.name(), input.head(), timeout, bot.requestComment()));
    }

    private ReviewerNeed afterNotice(StoredReview notice) {
        int requests = acceptedInRun();
        if (state() instanceof ReviewerState.Skipped skipped) {
            // A bot that is paused, or that skips drafts, may still obey a request.
            return requests == 0
                    ? request()
                    : ReviewerNeed.GiveUp.because(new Cause.ReviewDeclined(
                            bot.name(), input.head(), ReviewReport.Cause.OTHER, skipped.notice()));
        }
        if (requests >= MAX_REQUESTS) {
            return request();
        }
        if (state() instanceof ReviewerState.Limited limited) {
            // A notice whose time is already over must not cause one request after another.
            Instant until = Collections.max(List.of(endOf(limited), retryAt(notice)));
            return retry(new Cause.ReviewerQuota(bot.name(), until), until, limited.until() != null);
        }
        return retry(new Cause.ReviewErrored(bot.name()), retryAt(notice), true);
    }

    private Instant retryAt(StoredReview notice) {
        return notice.seenAt().plus(input.backoff(acceptedInRun() + 1));
    }

    private Instant endOf(ReviewerState.Limited limited) {
        return requireNonNullElse(
                limited.until(), limited.source().at().plus(input.limits().quotaRetry()));
    }

    private ReviewerNeed retry(Cause.Waiting cause, Instant until, boolean holdsRound) {
        return input.now().isBefore(until)
                ? new ReviewerNeed.Retry(new Step.Wait(cause, until), holdsRound)
                : request();
    }

    private ReviewerNeed request() {
        int requests = acceptedInRun();
        String url = state() instanceof ReviewerState.Reported reported
                ? reported.source().url()
                : input.pullRequest().url();
        return requests < MAX_REQUESTS
                ? new ReviewerNeed.Request(bot)
                : ReviewerNeed.GiveUp.because(new Cause.ReviewKeepsFailing(bot.name(), requests, url));
    }

    /** The probe sees neither an edited comment nor a finished check, so the loop asks for snapshots meanwhile. */
    private ReviewerNeed await(Instant deadline) {
        Instant next = Collections.min(List.of(deadline, input.now().plus(input.backoff(4))));
        return new ReviewerNeed.Await(
                bot, new Step.Wait(new Cause.ReviewersPending(List.of(bot.name()), input.head()), next));
    }

    private List<ReviewRequest> requestsInRun() {
        return input.requestsForHead(bot.name()).stream()
                .filter(request -> request.run() == input.run())
                .toList();
    }

    private int acceptedInRun() {
        return (int) requestsInRun().stream().filter(ReviewRequest::isAccepted).count();
    }
}
