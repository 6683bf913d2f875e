package io.reviewloop.rules;

import io.reviewloop.model.Comment;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Markers;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Report;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.ReviewRequest.Outcome;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Snapshot;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** Compares a snapshot with the ledger, and says what the ledger has to learn. */
public final class Intake {
    private Intake() {}

    public static List<Observation> observe(Snapshot snapshot, Ledger ledger, Policy policy, Instant now) {
        var at = new Situation(snapshot, ledger, policy, now);
        List<Observation> all = everything(at);
        // New work is left for a run to find, since limits and hand-offs count from the run that first saw it.
        return at.isRunning()
                ? all
                : all.stream()
                        .filter(news -> news instanceof Observation.NewStanding
                                || news instanceof Observation.Resolved
                                || news instanceof Observation.Renamed)
                        .toList();
    }

    static List<Observation> everything(Situation at) {
        Snapshot snapshot = at.snapshot();
        Ledger ledger = at.ledger();
        Set<String> known = ledger.reviews().stream().map(SeenReview::id).collect(Collectors.toSet());
        List<Observation> observations = new ArrayList<>(pullRequest(at));
        Map<String, Integer> roundOfReview = new HashMap<>();
        Map<String, List<ReviewThread>> threads = snapshot.threadsByReview();
        long open =
                snapshot.threads().stream().filter(Intake::isCopilotsAndOpen).count();
        int arrived = 0;
        int round = 0;
        for (Review review : snapshot.reviews()) {
            round += review.isRound() ? 1 : 0;
            roundOfReview.put(review.id(), round);
            if (!known.contains(review.id())) {
                observations.add(new Observation.NewReview(
                        firstSight(at, review, round, arrived == 0, threads.getOrDefault(review.id(), List.of()), open),
                        ledger.reviews().size() + arrived,
                        isFirstLook(at) ? null : Spend.of(review)));
                observations.addAll(bodyFindings(at, review, round));
                arrived++;
            }
        }
        observations.addAll(requests(at, arrived));
        observations.addAll(ThreadIntake.newThreads(at, roundOfReview));
        observations.addAll(newRequestsForChanges(at));
        ledger.findings()
                .forEach(finding -> observations.addAll(
                        finding.remark().hasThread()
                                ? ThreadIntake.changesTo(at, finding)
                                : changesWithoutThread(at, finding)));
        return observations;
    }

    private static boolean isFirstLook(Situation at) {
        Sighting before = at.ledger().loop().sighting();
        return before == null || before.run() != at.run();
    }

    private static List<Observation> pullRequest(Situation at) {
        Loop loop = at.ledger().loop();
        List<Observation> observations = new ArrayList<>();
        if (!loop.title().equals(at.pullRequest().title())
                || !loop.url().equals(at.pullRequest().url())) {
            observations.add(new Observation.Renamed(at.pullRequest()));
        }
        Sighting sighting = GivingWay.sight(at);
        if (!sighting.equals(loop.sighting())) {
            observations.add(new Observation.NewSighting(sighting));
        }
        return observations;
    }

    private static List<Observation> newRequestsForChanges(Situation at) {
        return at.snapshot().opinions().stream()
                .filter(opinion -> !opinion.approves()
                        && at.ledger().findingFor(opinion.reviewId()).isEmpty())
                .<Observation>map(opinion -> new Observation.NewFinding(
                        new Finding.Remark(
                                Finding.Source.BODY,
                                opinion.reviewId(),
                                opinion.reviewId(),
                                at.snapshot().round(),
                                "",
                                null,
                                opinion.body(),
                                opinion.url(),
                                opinion.author(),
                                ""),
                        Finding.Standing.OPEN,
                        Rail.CHANGES_REQUESTED.escalate(
                                "%s requested changes. That stands until they approve, or their review is dismissed."
                                        .formatted(opinion.author())),
                        null,
                        null,
                        0))
                .toList();
    }

    private static List<Observation> changesWithoutThread(Situation at, Finding finding) {
        boolean open = finding.standing().open();
        if (finding.remark().source() == Finding.Source.CHECK) {
            open = AfterPush.stillFails(at, finding);
        } else if (finding.isBy(Rail.CHANGES_REQUESTED)) {
            open = at.snapshot().opinions().stream()
                    .anyMatch(opinion ->
                            opinion.reviewId().equals(finding.remark().key()));
        }
        return open == finding.standing().open()
                ? List.of()
                : List.of(new Observation.NewStanding(finding.id(), new Finding.Standing(open, null, null)));
    }

    private static boolean isCopilotsAndOpen(ReviewThread thread) {
        return !thread.resolved() && thread.opening().speaker() == Comment.Speaker.COPILOT;
    }

    /** {@code own} are the review's threads, and {@code open} counts Copilot's open ones of all reviews. */
    private static SeenReview firstSight(
            Situation at, Review review, int round, boolean answersRequest, List<ReviewThread> own, long open) {
        String requestedHead = Lists.last(at.ledger().unansweredRequests())
                .filter(request -> answersRequest && (request.isAccepted() || isUnconfirmed(request)))
                // After its deadline, a request says nothing about what a review was of.
                .filter(request -> review.submittedAt()
                        .isBefore(request.at().plus(at.limits().reviewTimeout())))
                .map(ReviewRequest::headOid)
                .orElse(null);
        long earlierOpen = open - own.stream().filter(Intake::isCopilotsAndOpen).count();
        return new SeenReview(
                review.id(),
                at.run(),
                review.isRound() ? round : null,
                review.url(),
                review.commitOid(),
                requestedHead,
                (int) earlierOpen,
                (int) own.stream()
                        .filter(thread -> !ThreadIntake.isWorthKeeping(thread))
                        .count(),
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
                    Comment.COPILOTS_NAME,
                    "");
            findings.add(newBodyFinding(at, remark));
        }
        return findings;
    }

    private static Observation newBodyFinding(Situation at, Finding.Remark remark) {
        Snapshot.StatusComment status = at.snapshot().statusComment();
        Markers.Reply marker = status == null ? null : status.answers().get(remark.key());
        return status != null && marker != null
                ? ThreadIntake.adopted(
                        remark, Finding.Standing.OPEN, marker, new Finding.Answer(at.now(), status.url(), null, true))
                : new Observation.NewFinding(remark, Finding.Standing.OPEN, null, null, null, 0);
    }

    private static List<Observation> requests(Situation at, int arrived) {
        List<ReviewRequest> unanswered = at.ledger().unansweredRequests();
        boolean listed = at.snapshot().copilotRequested();
        Optional<ReviewRequest> taken =
                Lists.last(unanswered).filter(request -> isUnconfirmed(request) && (listed || arrived > 0));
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
}
