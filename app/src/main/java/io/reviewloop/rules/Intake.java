package io.reviewloop.rules;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Lists;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Rail;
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
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Compares a snapshot with the ledger, and says what the ledger has to learn. */
public final class Intake {
    private Intake() {}

    public static List<Observation> observe(Snapshot snapshot, Ledger ledger, Policy policy, Instant now) {
        var at = new Situation(snapshot, ledger, policy, now);
        List<Observation> all = everything(at);
        if (at.isRunning()) {
            return all;
        }
        // New work is left for a run to find, since limits and hand-offs count from the run that first saw it.
        return Stream.concat(
                        EarlierAnswers.answeredRounds(all).stream(),
                        all.stream()
                                .filter(news -> news instanceof Observation.NewStanding
                                        || news instanceof Observation.Resolved
                                        || news instanceof Observation.AnswerFound
                                        || news instanceof Observation.Renamed))
                .toList();
    }

    static List<Observation> everything(Situation at) {
        Snapshot snapshot = at.snapshot();
        Ledger ledger = at.ledger();
        Set<NodeId> known = ledger.reviews().stream().map(SeenReview::id).collect(Collectors.toSet());
        List<Observation> observations = new ArrayList<>(pullRequest(at));
        Map<NodeId, Integer> roundOfReview = new HashMap<>();
        Map<NodeId, List<ReviewThread>> threads = snapshot.threadsByReview();
        int arrived = 0;
        int round = 0;
        for (Review review : snapshot.reviews()) {
            round += review.isRound() ? 1 : 0;
            roundOfReview.put(review.id(), round);
            if (!known.contains(review.id())) {
                SeenReview seen = firstSight(at, review, round, arrived == 0, threads);
                observations.add(new Observation.NewReview(
                        seen, ledger.reviews().size() + arrived, predatesRun(at, review) ? null : Spend.of(review)));
                observations.addAll(BodyIntake.ofNewReview(at, review, seen));
                arrived++;
            }
        }
        snapshot.latestRound()
                .flatMap(latest -> ledger.seen(latest).flatMap(seen -> BodyIntake.ofStoredReview(at, latest, seen)))
                .ifPresent(observations::add);
        observations.addAll(requests(at, arrived));
        observations.addAll(ThreadIntake.newThreads(at, roundOfReview));
        observations.addAll(newRequestsForChanges(at));
        ledger.findings()
                .forEach(finding -> observations.addAll(
                        finding.remark().hasThread()
                                ? ThreadIntake.changesTo(at, finding)
                                : changesWithoutThread(at, finding)));
        observations.addAll(answersInStatus(at));
        return observations;
    }

    private static List<Observation> answersInStatus(Situation at) {
        Snapshot.StatusComment status = at.snapshot().statusComment();
        if (status == null) {
            return List.of();
        }
        List<Observation> observations = new ArrayList<>();
        for (Finding finding : at.ledger().findings()) {
            Markers.Reply marker = status.answers().get(finding.remark().key());
            if (marker == null) {
                continue;
            }
            Optional<Observation.AnswerFound> earlier =
                    EarlierAnswers.ofKnownFinding(finding, marker, status.url(), at.now());
            if (earlier.isPresent()) {
                observations.add(earlier.get());
            } else if (finding.answer() == null && marker.revision() == finding.revision()) {
                observations.add(new Observation.ReplyFound(finding, status.url()));
            }
        }
        return observations;
    }

    /** A run may wait for GitHub before it records its first snapshot, and a review can arrive in that time. */
    private static boolean predatesRun(Situation at, Review review) {
        return isFirstLook(at)
                && !review.submittedAt().isAfter(at.ledger().loop().runStartedAt());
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
                        && at.ledger().findingFor(opinion.reviewId().value()).isEmpty())
                .<Observation>map(opinion -> new Observation.NewFinding(
                        new Finding.Remark(
                                Finding.Source.BODY,
                                opinion.reviewId().value(),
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
                            opinion.reviewId().value().equals(finding.remark().key()));
        }
        return open == finding.standing().open()
                ? List.of()
                : List.of(new Observation.NewStanding(finding.id(), new Finding.Standing(open, null, null)));
    }

    /** {@code threads} are those of every review, by its id. */
    private static SeenReview firstSight(
            Situation at, Review review, int round, boolean answersRequest, Map<NodeId, List<ReviewThread>> threads) {
        Optional<ReviewRequest> request = Lists.last(at.ledger().unansweredRequests())
                .filter(last -> answersRequest && (last.isAccepted() || isUnconfirmed(last)))
                // After its deadline, a request says nothing about what a review was of.
                .filter(last ->
                        review.submittedAt().isBefore(last.at().plus(at.limits().reviewTimeout())));
        CommitId requestedHead = request.map(ReviewRequest::headOid).orElse(null);
        boolean mayBeRepointed = at.snapshot().timeline().forcePushedSince(review.submittedAt())
                && !Objects.equals(requestedHead, review.commitOid());
        return new SeenReview(
                review.id(),
                at.run(),
                review.isRound() ? round : null,
                review.url(),
                mayBeRepointed ? null : review.commitOid(),
                requestedHead,
                earlierOpenThreads(
                        at, review, threads, request.map(ReviewRequest::at).orElse(review.submittedAt())),
                (int) threads.getOrDefault(review.id(), List.of()).stream()
                        .filter(thread -> !ThreadIntake.isWorthKeeping(thread))
                        .count(),
                review.effort(),
                review.submittedAt(),
                at.now());
    }

    /** GitHub does not say when a thread was resolved, so a thread counts unless we saw it resolved before the review began. */
    private static int earlierOpenThreads(
            Situation at, Review review, Map<NodeId, List<ReviewThread>> threads, Instant began) {
        Set<String> openSince =
                at.ledger().findings(finding -> finding.standing().open() || wasResolvedSince(finding, began)).stream()
                        .map(finding -> finding.remark().key())
                        .collect(Collectors.toSet());
        Set<NodeId> known = at.ledger().reviews().stream().map(SeenReview::id).collect(Collectors.toSet());
        return (int) at.snapshot().reviews().stream()
                .map(Review::id)
                .takeWhile(id -> !id.equals(review.id()))
                .flatMap(id -> threads.getOrDefault(id, List.of()).stream()
                        .filter(thread -> !thread.resolved()
                                || !known.contains(id)
                                || openSince.contains(thread.id().value())))
                .count();
    }

    private static boolean wasResolvedSince(Finding finding, Instant time) {
        Instant resolved = finding.answer() == null ? null : finding.answer().resolvedAt();
        return resolved != null && resolved.isAfter(time);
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
