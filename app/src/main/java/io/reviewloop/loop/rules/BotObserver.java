package io.reviewloop.loop.rules;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewRequest.Outcome;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.review.ReviewerState;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

/**
 * The part of {@link SnapshotObserver} that reads one bot other than Copilot. A result or a notice in a comment or a
 * check is stored as a review, because the bot will overwrite it.
 */
final class BotObserver {
    private final RuleInput input;
    private final ReviewerRoles.Entry entry;
    private final RoundCounter rounds;
    private final Set<NodeId> known;
    private final List<ReviewRequest> open;
    private final List<LoopEvent> events = new ArrayList<>();

    private BotObserver(RuleInput input, ReviewerRoles.Entry entry, RoundCounter rounds) {
        this.input = input;
        this.entry = entry;
        this.rounds = rounds;
        known = input.storedReviewIds();
        open = new ArrayList<>(input.unansweredRequests(entry.name()));
    }

    static List<LoopEvent> observe(RuleInput input, ReviewerRoles.Entry entry, RoundCounter rounds) {
        var observer = new BotObserver(input, entry, rounds);
        observer.observeReviews();
        entry.bot().filter(bot -> entry.role().isAwaited()).ifPresent(bot -> {
            observer.observeState(bot);
            observer.observeRequests(bot);
        });
        return observer.events;
    }

    /** The id under which a state is stored. A notice may name no commit, so its id has none. */
    static NodeId idOf(ReviewBot bot, ReviewerState.Reported state, CommitId head) {
        boolean isResult = state instanceof ReviewerState.Clean || state instanceof ReviewerState.Findings;
        return new NodeId("%s:%s:%d"
                .formatted(
                        bot.key(),
                        isResult ? head : state.kind(),
                        state.source().at().toEpochMilli()));
    }

    private List<Review> reviews() {
        return input.snapshot().listed().reviewsBy(entry.name());
    }

    private void observeReviews() {
        List<Review> reviews = reviews();
        reviews.stream().filter(review -> !known.contains(review.id())).forEach(this::store);
        Lists.last(reviews)
                .flatMap(latest -> input.stored()
                        .seen(latest)
                        .flatMap(seen -> ReviewBodyObserver.ofStoredReview(input, latest, seen)))
                .ifPresent(events::add);
    }

    private void observeState(ReviewBot bot) {
        if (input.snapshot().listed().stateOf(bot) instanceof ReviewerState.Reported state) {
            NodeId id = idOf(bot, state, input.head());
            reportOf(bot, state)
                    .filter(report -> !known.contains(id))
                    .ifPresent(report -> store(new Review(
                            id,
                            state.source().url(),
                            input.head(),
                            state.source().at(),
                            null,
                            report)));
        }
    }

    /** Empty if the state adds nothing to the bot's reviews. */
    private Optional<ReviewReport> reportOf(ReviewBot bot, ReviewerState.Reported state) {
        List<Review> ofHead = reviews().stream()
                .filter(review -> input.head().equals(review.commitOid()))
                .toList();
        boolean hasNewReview = ofHead.stream().anyMatch(review -> !known.contains(review.id()));
        boolean isStored =
                hasNewReview || BotRules.reviewOfHead(input, bot.name()).isPresent();
        boolean lacksFindings =
                (!isStored && ofHead.isEmpty()) || (!hasNewReview && new BotRules(input, bot).hasUnseenFindings());
        return switch (state.kind()) {
            case CLEAN ->
                isStored || BaseChangeRules.mayBeLeftFromOldBase(input, bot.name(), state.source())
                        ? Optional.empty()
                        : Optional.of(ReviewReport.Parsed.EMPTY);
            // A finding that still does not show becomes a doubt, unless the bot may mean one of its open threads.
            case FINDINGS ->
                !lacksFindings || !hasWaitedForFindings(bot)
                        ? Optional.empty()
                        : Optional.of(new ReviewReport.Parsed(true, null, "", 1, 0, List.of(), List.of(), null));
            case LIMITED -> Optional.of(new ReviewReport.Failure(ReviewReport.Cause.QUOTA, ""));
            case SKIPPED -> Optional.of(new ReviewReport.Failure(ReviewReport.Cause.OTHER, ""));
            case FAILED -> Optional.of(new ReviewReport.Failure(ReviewReport.Cause.TRANSIENT, ""));
            case UNKNOWN, NOT_ASKED, RUNNING -> Optional.empty();
        };
    }

    /** A check can report findings before GitHub shows their threads. */
    private boolean hasWaitedForFindings(ReviewBot bot) {
        Instant since = ReviewerStatusRules.since(input, bot.name(), ReviewerState.Kind.FINDINGS);
        return !input.now().isBefore(since.plus(input.limits().readLag()));
    }

    private void store(Review review) {
        // A bot also reviews unasked, so its late review of an earlier head is no answer to a request for this one.
        List<ReviewRequest> candidates = open.stream()
                .filter(request ->
                        input.head().equals(review.commitOid()) || !input.head().equals(request.headOid()))
                .toList();
        List<ReviewRequest> answered = ReviewMatchingRules.answeredBy(input, review, candidates);
        boolean stale = open.stream().anyMatch(request -> ReviewMatchingRules.isStale(input, request));
        open.removeAll(answered);
        List<ReviewThread> threads = input.snapshot().threadsOf(review);
        var seen = new StoredReview(
                review.id(),
                entry.name(),
                input.run(),
                review.isRound() ? rounds.count(review) : null,
                review.url(),
                review.commitOid(),
                null,
                (int) input.snapshot().threads().stream()
                        .filter(thread -> !thread.resolved() && !thread.isFrom(review))
                        .filter(thread -> thread.firstComment().author().equals(entry.name()))
                        .count(),
                ReviewThreadObserver.countUnstored(threads),
                null,
                review.submittedAt(),
                input.now(),
                stale);
        double price = entry.bot()
                .filter(bot -> review.isRound())
                .map(bot -> bot.priceOf(null))
                .orElse(0.0);
        events.add(new ReviewEvent.NewReview(
                seen,
                answered.stream().map(ReviewRequest::id).toList(),
                SnapshotObserver.predatesRun(input, review) ? null : price));
        events.addAll(ReviewBodyObserver.ofNewReview(input, review, seen, threads));
    }

    /** A request comment that the database does not account for had its response lost, or is older than the database. */
    private void observeRequests(ReviewBot bot) {
        if (!BotRules.showsUnconfirmedRequest(input, bot)) {
            return;
        }
        Optional<ReviewRequest> unconfirmed = BotRules.unconfirmedRequest(input, bot);
        Instant posted =
                Lists.last(BotRules.requestComments(input, bot)).orElseThrow().at();
        boolean wasAnswered = input.snapshot().listed().stateOf(bot) instanceof ReviewerState.Reported state
                && state.kind() != ReviewerState.Kind.UNKNOWN
                && !state.source().at().isBefore(posted);
        if (unconfirmed.isPresent()) {
            events.add(new ReviewEvent.RequestSettled(
                    unconfirmed.get().id(), bot.name(), new ReviewRequest.Result(Outcome.TAKEN, null)));
        } else if (!wasAnswered
                && open.stream().noneMatch(request -> request.headOid().equals(input.head()))) {
            events.add(new ReviewEvent.RequestFound(bot.name(), input.head(), posted));
        }
    }
}
