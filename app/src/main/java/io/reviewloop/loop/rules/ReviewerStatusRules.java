package io.reviewloop.loop.rules;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerState;
import io.reviewloop.review.ReviewerState.Kind;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Says where each listed reviewer stands on the head. */
record ReviewerStatusRules(RuleInput input, ReviewerRoles.Entry entry) {

    static List<ReviewerStatus> of(RuleInput input) {
        return input.roles().entries().stream()
                .map(entry -> new ReviewerStatusRules(input, entry).status())
                .toList();
    }

    /** When the loop first saw the reviewer in this state on the head, which is now if that is not stored yet. */
    static Instant since(RuleInput input, String reviewer, Kind state) {
        return stored(input, reviewer, state).map(ReviewerStatus::since).orElse(input.now());
    }

    private static Optional<ReviewerStatus> stored(RuleInput input, String reviewer, Kind state) {
        return input.storedReviewersOnHead().stream()
                .filter(status -> status.name().equals(reviewer) && status.state() == state)
                .findFirst();
    }

    /** Whether the last snapshot showed the bot at work on the head, since after this time. A mere request has no URL. */
    static boolean wasSeenRunningAfter(RuleInput input, String reviewer, Instant time) {
        return stored(input, reviewer, Kind.RUNNING)
                .filter(status -> status.url() != null && status.since().isAfter(time))
                .isPresent();
    }

    private ReviewerStatus status() {
        if (entry.isCopilot()) {
            return ofCopilot();
        }
        return entry.bot()
                .filter(bot -> entry.role().isAwaited())
                .map(bot -> ofAwaitedBot(new BotRules(input, bot)))
                .orElseGet(() -> BotRules.reviewOfHead(input, entry.name())
                        .map(review -> status(Kind.FINDINGS, true, review.url(), null))
                        .orElseGet(() -> unread(Kind.NOT_ASKED)));
    }

    private ReviewerStatus ofAwaitedBot(BotRules rules) {
        ReviewerState state = rules.state();
        boolean read = rules.hasReadHead();
        Optional<ReviewRequest> request = rules.openRequest();
        if (state instanceof ReviewerState.Reported reported
                && (read
                        || rules.awaitsFindings()
                        || (request.isEmpty() && rules.notice().isPresent())
                        || (state instanceof ReviewerState.Unknown && !isWaitedFor(request)))) {
            Instant until = state instanceof ReviewerState.Limited limited ? limited.until() : null;
            return status(state.kind(), read, reported.source().url(), until);
        }
        if (state instanceof ReviewerState.Running) {
            return status(Kind.RUNNING, false, input.pullRequest().url(), null);
        }
        if (isWaitedFor(request)) {
            return unread(Kind.RUNNING);
        }
        return unread(request.isPresent() ? Kind.FAILED : Kind.NOT_ASKED);
    }

    private boolean isWaitedFor(Optional<ReviewRequest> request) {
        return request.filter(open -> open.isAccepted()
                        && input.now().isBefore(open.at().plus(input.limits().reviewTimeout())))
                .isPresent();
    }

    private ReviewerStatus ofCopilot() {
        Optional<ReviewRequest> request = Lists.last(input.unansweredRequests());
        boolean read = ReviewRequestRules.hasReadHead(input);
        if (isWaitedFor(request)) {
            return status(Kind.RUNNING, read, null, null);
        }
        if (read) {
            Review review = input.snapshot().latestRound().orElseThrow();
            return status(kindOf(review), true, review.url(), null);
        }
        if (request.filter(open -> open.headOid().equals(input.head())).isPresent()) {
            return unread(
                    switch (request.get().outcome()) {
                        case NO_QUOTA -> Kind.LIMITED;
                        case UNKNOWN -> Kind.NOT_ASKED;
                        case TAKEN, BY_OTHERS, IGNORED, REFUSED -> Kind.FAILED;
                    });
        }
        return Lists.last(input.snapshot().reviews())
                .filter(latest -> !latest.isRound() && input.head().equals(latest.commitOid()))
                .map(notice -> status(kindOf(notice), false, notice.url(), null))
                .orElseGet(() -> unread(Kind.NOT_ASKED));
    }

    private Kind kindOf(Review review) {
        if (review.report() instanceof ReviewReport.Failure failure) {
            return switch (failure.cause()) {
                case QUOTA -> Kind.LIMITED;
                case TOO_LARGE, NO_FILES -> Kind.SKIPPED;
                case TRANSIENT, BILLING, INELIGIBLE, OTHER -> Kind.FAILED;
            };
        }
        List<ReviewThread> threads = input.snapshot().threadsOf(review);
        if (!threads.isEmpty() || !review.bodyFindings().isEmpty()) {
            return Kind.FINDINGS;
        }
        return DoubtRules.findReasons(review, input.seen(review), 0).isEmpty() ? Kind.CLEAN : Kind.UNKNOWN;
    }

    private ReviewerStatus unread(Kind state) {
        return status(state, false, null, null);
    }

    private ReviewerStatus status(Kind state, boolean read, @Nullable String url, @Nullable Instant until) {
        return new ReviewerStatus(
                entry.name(), entry.role(), state, read, url, since(input, entry.name(), state), until);
    }
}
