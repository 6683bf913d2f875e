package io.reviewloop.rules;

import io.reviewloop.model.Comment;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** The part of {@link Intake} that reads review threads. */
public final class ThreadIntake {
    private ThreadIntake() {}

    static List<Observation> newThreads(Situation at, Map<NodeId, Integer> roundOfReview) {
        Set<String> known = keys(at.ledger());
        int currentRound = at.snapshot().round();
        return at.snapshot().threads().stream()
                .filter(thread ->
                        isWorthKeeping(thread) && !known.contains(thread.id().value()))
                .map(thread -> newThread(
                        at, thread, roundOfReview.getOrDefault(thread.opening().reviewId(), currentRound)))
                .toList();
    }

    /** A resolved thread with a reply of ours holds a decision, which a repeat of it will need. */
    static boolean isWorthKeeping(ReviewThread thread) {
        return !thread.resolved() || thread.ourReply().isPresent();
    }

    /** The threads that never became findings, as if they had. Their id is 0. */
    public static List<Finding> settledThreads(Snapshot snapshot, Ledger ledger) {
        Set<String> known = keys(ledger);
        Map<NodeId, List<ReviewThread>> threads = snapshot.threadsByReview();
        List<Finding> settled = new ArrayList<>();
        int round = 0;
        for (Review review : snapshot.reviews().stream().filter(Review::isRound).toList()) {
            round++;
            for (ReviewThread thread : threads.getOrDefault(review.id(), List.of())) {
                if (!known.contains(thread.id().value())) {
                    settled.add(new Finding(
                            0,
                            remark(thread, round),
                            new Finding.Standing(false, null, null),
                            Finding.Past.NONE,
                            null,
                            null,
                            null));
                }
            }
        }
        return settled;
    }

    private static Set<String> keys(Ledger ledger) {
        return ledger.findings().stream().map(finding -> finding.remark().key()).collect(Collectors.toSet());
    }

    private static Finding.Remark remark(ReviewThread thread, int round) {
        Comment opening = thread.opening();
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
                opening.code());
    }

    private static Observation newThread(Situation at, ReviewThread thread, int round) {
        Finding.Remark remark = remark(thread, round);
        Comment reply = thread.ourReply().orElse(null);
        if (reply == null) {
            return new Observation.NewFinding(remark, standing(at, thread, null, null), null, null, null, 0);
        }
        Markers.Reply marker = Markers.reply(reply.body()).orElseThrow();
        var answer = new Finding.Answer(at.now(), reply.url(), null, true);
        return EarlierAnswers.ofNewFinding(remark, standing(at, thread, null, answer), marker, answer);
    }

    static List<Observation> changesTo(Situation at, Finding finding) {
        Optional<ReviewThread> thread = at.snapshot().threadOf(finding);
        Optional<Observation.AnswerFound> earlier = thread.flatMap(ReviewThread::ourReply)
                .flatMap(reply -> EarlierAnswers.ofKnownFinding(
                        finding, Markers.reply(reply.body()).orElseThrow(), reply.url(), at.now()));
        if (earlier.isPresent()) {
            return withStanding(at, thread.orElseThrow(), earlier.get());
        }
        List<Observation> observations = new ArrayList<>();
        Finding.Standing standing = thread.map(found -> standing(at, found, finding, finding.answer()))
                .orElseGet(() -> new Finding.Standing(
                        false, finding.standing().claim(), finding.standing().latest()));
        if (!standing.equals(finding.standing())) {
            observations.add(new Observation.NewStanding(finding.id(), standing));
        }
        if (finding.answer() != null && finding.answer().resolvedAt() == null && !standing.open()) {
            observations.add(new Observation.Resolved(finding.id()));
        }
        if (thread.filter(found -> Ownership.wasReopened(at, found, finding)).isPresent()) {
            observations.add(new Observation.Reopened(finding.id(), Ownership.noteOnReopening(finding)));
        }
        if (finding.answer() == null) {
            thread.flatMap(found -> found.ourReplyTo(finding))
                    .ifPresent(reply -> observations.add(new Observation.ReplyFound(finding, reply.url())));
        }
        return observations;
    }

    /** The thread stands as it would if the finding were first seen now. */
    private static List<Observation> withStanding(Situation at, ReviewThread thread, Observation.AnswerFound found) {
        return List.of(
                found, new Observation.NewStanding(found.findingId(), standing(at, thread, null, found.answer())));
    }

    private static Finding.Standing standing(
            Situation at, ReviewThread thread, @Nullable Finding known, Finding.@Nullable Answer answer) {
        return Ownership.standing(
                thread, known, answer, at.policy().repository().humanThreads(), ReadLag.horizon(at.now(), at.limits()));
    }
}
