package io.reviewloop.loop.rules;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.CountedHeads;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.ReviewerStatus;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.review.ReviewRequest.Outcome;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Compares a snapshot with the stored loop, and returns the events that have to be stored. */
public final class SnapshotObserver {
    private SnapshotObserver() {}

    public static List<LoopEvent> observe(Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
        var input = new RuleInput(snapshot, stored, policy, now);
        List<LoopEvent> all = observeAll(input);
        if (input.isRunning()) {
            return all;
        }
        // Limits count from the run that first sees new work, so an inactive loop leaves that to its next run.
        return Stream.concat(
                        MarkerRecoveryRules.answeredRounds(input, all).stream(),
                        all.stream()
                                .filter(event -> event instanceof FindingEvent.ThreadStateChanged
                                        || event instanceof FindingEvent.Resolved
                                        || event instanceof FindingEvent.AnswerFound
                                        || event instanceof RunEvent.Renamed))
                .toList();
    }

    static List<LoopEvent> observeAll(RuleInput input) {
        Snapshot snapshot = input.snapshot();
        StoredLoop stored = input.stored();
        Set<NodeId> known = input.storedReviewIds();
        List<LoopEvent> events = new ArrayList<>();
        Optional<RoundCounter> byHead = RoundCounter.of(input);
        Map<NodeId, Integer> roundOfReview = new HashMap<>();

        List<ReviewRequest> open = new ArrayList<>(input.unansweredRequests());
        Map<NodeId, List<ReviewThread>> threadsByReview = snapshot.threadsByReview();
        var earlierThreads = new EarlierOpenThreadCounter(input, threadsByReview);
        int round = 0;
        for (Review review : snapshot.reviews()) {
            if (review.isRound()) {
                round = byHead.isPresent() ? byHead.get().count(review) : round + 1;
            }
            roundOfReview.put(review.id(), round);
            if (!known.contains(review.id())) {
                List<ReviewRequest> answered = ReviewMatchingRules.answeredBy(input, review, open);
                boolean stale = open.stream().anyMatch(request -> ReviewMatchingRules.isStale(input, request));
                open.removeAll(answered);
                List<ReviewThread> threads = threadsByReview.getOrDefault(review.id(), List.of());
                StoredReview seen = toStoredReview(input, review, threads, round, answered, stale, earlierThreads);
                events.add(new ReviewEvent.NewReview(
                        seen,
                        answered.stream().map(ReviewRequest::id).toList(),
                        predatesRun(input, review) ? null : SpendRules.costOf(input, review)));
                events.addAll(ReviewBodyObserver.ofNewReview(input, review, seen, threads));
            }
        }
        snapshot.latestRound()
                .flatMap(latest ->
                        stored.seen(latest).flatMap(seen -> ReviewBodyObserver.ofStoredReview(input, latest, seen)))
                .ifPresent(events::add);
        events.addAll(requests(input, open));
        byHead.ifPresent(counter -> {
            input.roles().others().forEach(entry -> events.addAll(BotObserver.observe(input, entry, counter)));
            roundOfReview.putAll(counter.roundOfReview());
        });
        CountedHeads heads = byHead.map(RoundCounter::result).orElse(null);
        int currentRound = heads == null ? round : heads.count();
        // This comes after the new reviews and requests, because it applies to them too.
        if (BaseChangeRules.baseHasJustChanged(input)) {
            events.add(new ReviewEvent.BaseChanged());
        }
        events.addAll(0, pullRequest(input, ReviewerStatusRules.of(after(events, input)), heads));
        events.addAll(ReviewThreadObserver.newThreads(input, roundOfReview, currentRound));
        events.addAll(newRequestsForChanges(input, currentRound));
        stored.findings()
                .forEach(finding -> events.addAll(
                        finding.remark().hasThread()
                                ? ReviewThreadObserver.changesTo(input, finding)
                                : changesWithoutThread(input, finding)));
        events.addAll(answersInStatus(input));
        return events;
    }

    /** The input as it will be once the events are stored, but with ids that are only placeholders. */
    private static RuleInput after(List<LoopEvent> events, RuleInput input) {
        if (events.isEmpty()) {
            return input;
        }
        var ids = new AtomicLong(Long.MAX_VALUE / 2);
        StoredLoop stored = LoopUpdate.apply(input.stored(), events, input.now(), table -> ids.incrementAndGet())
                .stored();
        return new RuleInput(input.snapshot(), stored, input.policy(), input.now());
    }

    private static List<LoopEvent> answersInStatus(RuleInput input) {
        Snapshot.StatusComment status = input.snapshot().statusComment();
        if (status == null) {
            return List.of();
        }
        List<LoopEvent> events = new ArrayList<>();
        for (Finding finding : input.stored().findings()) {
            CommentMarkers.Reply marker = status.answers().get(finding.remark().key());
            if (marker == null) {
                continue;
            }
            Optional<FindingEvent.AnswerFound> earlier =
                    MarkerRecoveryRules.ofKnownFinding(finding, marker, status.url(), input.now());
            if (earlier.isPresent()) {
                events.add(earlier.get());
            } else if (finding.answer() == null && marker.revision() == finding.revision()) {
                events.add(new FindingEvent.Answered(finding, status.url()));
            }
        }
        return events;
    }

    /** A run may wait for GitHub before it records its first snapshot, and a review can arrive in that time. */
    static boolean predatesRun(RuleInput input, Review review) {
        PullRequestTracking before = input.loop().tracking();
        boolean firstSnapshotOfRun = before == null || before.run() != input.run();
        return firstSnapshotOfRun && !review.submittedAt().isAfter(input.loop().runStartedAt());
    }

    private static List<LoopEvent> pullRequest(
            RuleInput input, List<ReviewerStatus> reviewers, @Nullable CountedHeads heads) {
        Loop loop = input.loop();
        List<LoopEvent> events = new ArrayList<>();
        if (!loop.title().equals(input.pullRequest().title())
                || !loop.url().equals(input.pullRequest().url())) {
            events.add(new RunEvent.Renamed(input.pullRequest()));
        }
        PullRequestTracking tracking = BranchActivityRules.updateTracking(input).with(reviewers, heads);
        if (!tracking.equals(loop.tracking())) {
            events.add(new RunEvent.TrackingChanged(tracking));
        }
        return events;
    }

    private static List<LoopEvent> newRequestsForChanges(RuleInput input, int round) {
        return input.snapshot().reviewerVerdicts().stream()
                .filter(verdict -> !verdict.approves()
                        && input.stored().findingFor(verdict.reviewId().value()).isEmpty())
                .map(verdict -> requestForChanges(verdict, round))
                .toList();
    }

    private static LoopEvent requestForChanges(Snapshot.ReviewerVerdict verdict, int round) {
        NodeId id = verdict.reviewId();
        var remark = new Finding.Remark(
                Finding.Source.BODY,
                id.value(),
                id,
                round,
                "",
                null,
                verdict.body(),
                verdict.url(),
                verdict.author(),
                "");
        Decision decision = BuiltInRule.CHANGES_REQUESTED.escalate(
                verdict.author() + " requested changes. That stands until they approve, or their review is dismissed.");
        return new ReviewEvent.NewFinding(remark, Finding.ThreadState.OPEN, decision, null, null, 0);
    }

    private static List<LoopEvent> changesWithoutThread(RuleInput input, Finding finding) {
        boolean open = finding.isOpen();
        if (finding.isAuthorsCheck()) {
            open = AuthorCheckRules.stillFails(input, finding);
        } else if (finding.isFailedCheck()) {
            open = PostPushCheckRules.stillFails(input, finding);
        } else if (finding.isDecidedByRule(BuiltInRule.CHANGES_REQUESTED)) {
            open = input.snapshot().reviewerVerdicts().stream()
                    .anyMatch(verdict ->
                            verdict.reviewId().value().equals(finding.remark().key()));
        }
        return open == finding.isOpen()
                ? List.of()
                : List.of(new FindingEvent.ThreadStateChanged(finding.id(), new Finding.ThreadState(open, null, null)));
    }

    private static StoredReview toStoredReview(
            RuleInput input,
            Review review,
            List<ReviewThread> threads,
            int round,
            List<ReviewRequest> answered,
            boolean stale,
            EarlierOpenThreadCounter earlierThreads) {
        Optional<ReviewRequest> request = Lists.last(answered)
                .filter(last -> last.isAccepted() || isUnconfirmed(last))
                // After its deadline, a request says nothing about which commit a review covers.
                .filter(last -> review.submittedAt()
                        .isBefore(last.at().plus(input.limits().reviewTimeout())));
        CommitId requestedHead = request.map(ReviewRequest::headOid).orElse(null);
        boolean commitMayHaveChanged = input.snapshot().timeline().forcePushedSince(review.submittedAt())
                && !Objects.equals(requestedHead, review.commitOid());
        return new StoredReview(
                review.id(),
                input.reviewerName(),
                input.run(),
                review.isRound() ? round : null,
                review.url(),
                commitMayHaveChanged ? null : review.commitOid(),
                requestedHead,
                earlierThreads.count(review, request.map(ReviewRequest::at).orElse(review.submittedAt())),
                ReviewThreadObserver.countUnstored(threads),
                review.effort(),
                review.submittedAt(),
                input.now(),
                stale);
    }

    /** {@code open} holds the requests that are still unanswered after this snapshot's reviews. */
    private static List<LoopEvent> requests(RuleInput input, List<ReviewRequest> open) {
        String reviewer = input.reviewerName();
        boolean pending = input.snapshot().isReviewPending();
        Optional<ReviewRequest> taken = Lists.last(input.unansweredRequests())
                .filter(request -> isUnconfirmed(request) && (pending || !open.contains(request)));
        List<LoopEvent> events = new ArrayList<>();
        taken.ifPresent(request -> events.add(
                new ReviewEvent.RequestSettled(request.id(), reviewer, new ReviewRequest.Result(Outcome.TAKEN, null))));
        boolean explained =
                taken.filter(open::contains).isPresent() || open.stream().anyMatch(ReviewRequest::isAccepted);
        if (pending && !explained) {
            events.add(new ReviewEvent.Requested(reviewer, input.head(), Outcome.BY_OTHERS));
        }
        return events;
    }

    private static boolean isUnconfirmed(ReviewRequest request) {
        return request.outcome() == Outcome.UNKNOWN || request.outcome() == Outcome.IGNORED;
    }
}
