package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** The part of {@link SnapshotObserver} that reads review threads. */
public final class ReviewThreadObserver {
    private ReviewThreadObserver() {}

    static List<LoopEvent> newThreads(RuleInput input, Map<NodeId, Integer> roundOfReview, int currentRound) {
        Set<String> known = keys(input.stored());

        return input.snapshot().threads().stream()
                .filter(thread ->
                        shouldStore(thread) && !known.contains(thread.id().value()))
                .map(thread -> newThread(
                        input,
                        thread,
                        roundOfReview.getOrDefault(thread.firstComment().reviewId(), currentRound)))
                .toList();
    }

    /** A resolved thread with one of our replies holds a decision, which is needed if the finding is raised again. */
    static boolean shouldStore(ReviewThread thread) {
        return !thread.resolved() || thread.ourReply().isPresent();
    }

    static int countUnstored(List<ReviewThread> threads) {
        return (int) threads.stream().filter(thread -> !shouldStore(thread)).count();
    }

    /** Returns the threads that never became findings, as findings with id 0. */
    public static List<Finding> unstoredThreads(Snapshot snapshot, StoredLoop stored) {
        Set<String> known = keys(stored);
        Map<NodeId, List<ReviewThread>> threads = snapshot.threadsByReview();
        List<Finding> settled = new ArrayList<>();
        for (StoredReview review :
                stored.reviews().stream().filter(each -> each.round() != null).toList()) {
            int round = requireNonNull(review.round());
            for (ReviewThread thread : threads.getOrDefault(review.id(), List.of())) {
                if (!known.contains(thread.id().value())) {
                    settled.add(new Finding(
                            0,
                            remark(thread, round),
                            new Finding.ThreadState(false, null, null),
                            Finding.PriorState.NONE,
                            null,
                            null,
                            null));
                }
            }
        }
        return settled;
    }

    private static Set<String> keys(StoredLoop stored) {
        return stored.findings().stream().map(finding -> finding.remark().key()).collect(Collectors.toSet());
    }

    private static Finding.Remark remark(ReviewThread thread, int round) {
        ReviewComment opening = thread.firstComment();
        return new Finding.Remark(
                Finding.Source.THREAD,
                thread.id().value(),
                opening.reviewId(),
                round,
                thread.path(),
                thread.line(),
                opening.body(),
                opening.url(),
                opening.author(),
                opening.code(),
                opening.severity());
    }

    private static LoopEvent newThread(RuleInput input, ReviewThread thread, int round) {
        Finding.Remark remark = remark(thread, round);
        ReviewComment reply = thread.ourReply().orElse(null);
        if (reply == null) {
            return new ReviewEvent.NewFinding(
                    remark, ThreadOwnershipRules.threadState(input, thread, null, null), null, null, null, 0);
        }
        CommentMarkers.Reply marker = CommentMarkers.reply(reply.body()).orElseThrow();
        var answer = new Finding.Answer(input.now(), reply.url(), null, true);
        return MarkerRecoveryRules.ofNewFinding(
                remark, ThreadOwnershipRules.threadState(input, thread, null, answer), marker, answer);
    }

    static List<LoopEvent> changesTo(RuleInput input, Finding finding) {
        Optional<ReviewThread> thread = input.snapshot().threadOf(finding);
        Optional<FindingEvent.AnswerFound> earlier = thread.flatMap(ReviewThread::ourReply)
                .flatMap(reply -> MarkerRecoveryRules.ofKnownFinding(
                        finding, CommentMarkers.reply(reply.body()).orElseThrow(), reply.url(), input.now()));
        if (earlier.isPresent()) {
            // The thread's state is computed as if the finding were first seen now.
            Finding.ThreadState state = ThreadOwnershipRules.threadState(
                    input, thread.orElseThrow(), null, earlier.get().answer());
            return List.of(earlier.get(), new FindingEvent.ThreadStateChanged(finding.id(), state));
        }
        List<LoopEvent> events = new ArrayList<>();
        Finding.ThreadState threadState = thread.map(
                        found -> ThreadOwnershipRules.threadState(input, found, finding, finding.answer()))
                .orElseGet(() -> new Finding.ThreadState(
                        false,
                        finding.threadState().claim(),
                        finding.threadState().latest()));
        if (!threadState.equals(finding.threadState())) {
            events.add(new FindingEvent.ThreadStateChanged(finding.id(), threadState));
        }
        if (finding.answer() != null && finding.answer().resolvedAt() == null && !threadState.open()) {
            events.add(new FindingEvent.Resolved(finding.id()));
        }
        if (thread.filter(found -> ThreadOwnershipRules.wasReopened(input, found, finding))
                .isPresent()) {
            events.add(new FindingEvent.ReopenedByPerson(finding.id(), ThreadOwnershipRules.noteOnReopening(finding)));
        }
        if (finding.answer() == null) {
            thread.flatMap(found -> found.ourReplyTo(finding))
                    .ifPresent(reply -> events.add(new FindingEvent.Answered(finding, reply.url())));
        }
        return events;
    }
}
