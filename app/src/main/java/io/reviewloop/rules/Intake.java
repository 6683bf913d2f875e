package io.reviewloop.rules;

import io.reviewloop.model.Comment;
import io.reviewloop.model.Decision;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.ReviewRequest.Outcome;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Compares a snapshot with the ledger, and says what the ledger has to learn. */
public final class Intake {
    private Intake() {}

    public static List<Observation> observe(Snapshot snapshot, Ledger ledger, Policy policy, Instant now) {
        var at = new Situation(snapshot, ledger, policy, now);
        Set<String> known = ledger.reviews().stream().map(SeenReview::id).collect(Collectors.toSet());
        List<Observation> observations = new ArrayList<>();
        Map<String, Integer> roundOfReview = new HashMap<>();
        int arrived = 0;
        int round = 0;
        for (Review review : snapshot.reviews()) {
            round += review.isRound() ? 1 : 0;
            roundOfReview.put(review.id(), round);
            if (!known.contains(review.id())) {
                observations.add(new Observation.NewReview(firstSight(at, review, round, arrived == 0)));
                observations.addAll(bodyFindings(at, review, round));
                arrived++;
            }
        }
        observations.addAll(requests(at, arrived));
        observations.addAll(newThreads(at, roundOfReview));
        ledger.findings(finding -> finding.remark().source() == Finding.Source.THREAD)
                .forEach(finding -> observations.addAll(changesTo(at, finding)));
        return observations;
    }

    private static SeenReview firstSight(Situation at, Review review, int round, boolean answersRequest) {
        String requestedHead = Situation.last(at.ledger().unansweredRequests())
                .filter(request -> answersRequest && (request.isAccepted() || isUnconfirmed(request)))
                // After its deadline, a request says nothing about what a review was of.
                .filter(request -> review.submittedAt()
                        .isBefore(request.at().plus(at.limits().reviewTimeout())))
                .map(ReviewRequest::headOid)
                .orElse(null);
        long earlierOpen = at.snapshot().threads().stream()
                .filter(thread -> !thread.resolved()
                        && thread.opening().speaker() == Comment.Speaker.COPILOT
                        && !thread.isFrom(review))
                .count();
        return new SeenReview(
                review.id(),
                at.run(),
                review.isRound() ? round : null,
                review.url(),
                review.commitOid(),
                requestedHead,
                (int) earlierOpen,
                review.effort(),
                review.submittedAt(),
                at.now());
    }

    /** Stored on first sight, since later reviews do not repeat them. */
    private static List<Observation> bodyFindings(Situation at, Review review, int round) {
        List<Observation> findings = new ArrayList<>();
        for (Report.BodyFinding entry : review.bodyFindings()) {
            var remark = new Finding.Remark(
                    Finding.Source.BODY,
                    review.id() + "/" + findings.size(),
                    review.id(),
                    round,
                    entry.path(),
                    entry.line(),
                    entry.text(),
                    review.url(),
                    "Copilot",
                    "");
            findings.add(newBodyFinding(at, remark));
        }
        return findings;
    }

    private static Observation newBodyFinding(Situation at, Finding.Remark remark) {
        Snapshot.StatusComment status = at.snapshot().statusComment();
        Markers.Reply marker = status == null ? null : status.answers().get(remark.key());
        return status != null && marker != null
                ? adopted(remark, Finding.Standing.OPEN, marker, new Finding.Answer(at.now(), status.url(), null, true))
                : new Observation.NewFinding(
                        remark,
                        Finding.Standing.OPEN,
                        Repeats.decision(remark, at.ledger()).orElse(null),
                        null,
                        null,
                        0);
    }

    private static List<Observation> requests(Situation at, int arrived) {
        List<ReviewRequest> unanswered = at.ledger().unansweredRequests();
        boolean listed = at.snapshot().copilotRequested();
        Optional<ReviewRequest> taken =
                Situation.last(unanswered).filter(request -> isUnconfirmed(request) && (listed || arrived > 0));
        List<Observation> observations = new ArrayList<>();
        taken.ifPresent(request -> observations.add(new Observation.RequestTaken(request.id())));
        boolean explained =
                arrived == 0 && (taken.isPresent() || unanswered.stream().anyMatch(ReviewRequest::isAccepted));
        if (listed && !explained) {
            observations.add(new Observation.ForeignRequest(
                    at.snapshot().head(), at.ledger().reviews().size() + arrived));
        }
        return observations;
    }

    private static boolean isUnconfirmed(ReviewRequest request) {
        return request.outcome() == Outcome.UNKNOWN || request.outcome() == Outcome.IGNORED;
    }

    private static List<Observation> newThreads(Situation at, Map<String, Integer> roundOfReview) {
        Set<String> known = at.ledger().findings().stream()
                .map(finding -> finding.remark().key())
                .collect(Collectors.toSet());
        int currentRound = at.snapshot().round();
        return at.snapshot().threads().stream()
                .filter(thread -> !thread.resolved() && !known.contains(thread.id()))
                .map(thread -> newThread(
                        at, thread, roundOfReview.getOrDefault(thread.opening().reviewId(), currentRound)))
                .toList();
    }

    private static Observation newThread(Situation at, ReviewThread thread, int round) {
        Comment opening = thread.opening();
        var remark = new Finding.Remark(
                Finding.Source.THREAD,
                thread.id(),
                opening.reviewId(),
                round,
                thread.path(),
                thread.line(),
                opening.body(),
                opening.url(),
                opening.author(),
                opening.code());
        Comment reply = thread.ourReply().orElse(null);
        if (reply == null) {
            Decision repeat = thread.byOthers().isEmpty()
                    ? Repeats.decision(remark, at.ledger()).orElse(null)
                    : null;
            return new Observation.NewFinding(remark, standing(at, thread, null, null), repeat, null, null, 0);
        }
        Markers.Reply marker = Markers.reply(reply.body()).orElseThrow();
        var answer = new Finding.Answer(at.now(), reply.url(), null, true);
        return adopted(remark, standing(at, thread, null, answer), marker, answer);
    }

    /** We answered it before this database knew the pull request. */
    private static Observation adopted(
            Finding.Remark remark, Finding.Standing standing, Markers.Reply marker, Finding.Answer answer) {
        String see = "This was answered earlier, at " + answer.url();
        Finding.Fix fix =
                marker.commit() == null ? null : new Finding.Fix(null, !marker.partial(), see, marker.commit());
        return new Observation.NewFinding(
                remark, standing, new Decision(marker.action(), marker.rule(), see), fix, answer, marker.revision());
    }

    private static List<Observation> changesTo(Situation at, Finding finding) {
        Optional<ReviewThread> thread = at.snapshot().threadOf(finding);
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
        if (finding.answer() == null) {
            thread.flatMap(found -> found.ourReplyTo(finding))
                    .ifPresent(reply -> observations.add(new Observation.ReplyFound(finding, reply.url())));
        }
        return observations;
    }

    private static Finding.Standing standing(
            Situation at, ReviewThread thread, @Nullable Finding known, Finding.@Nullable Answer answer) {
        return Ownership.standing(
                thread, known, answer, at.policy().repository().humanThreads(), at.now());
    }
}
