package io.reviewloop.loop.simulation;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.Intent;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Observation;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.Status;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.UnseenWrite;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.ReviewRequest;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.WorkerFailure;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;

/** An in-memory version of the database tables for one loop. */
final class InMemoryLoopStore {
    static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);

    private record SpendEntry(int run, Instant at, double dollars) {}

    final List<StoredReview> reviews = new ArrayList<>();
    final List<SimulatedFindingRow> findings = new ArrayList<>();
    final List<SimulatedChangeRow> changes = new ArrayList<>();
    final List<Recap> recaps = new ArrayList<>();
    final List<Proposal> approved = new ArrayList<>();
    final Map<NodeId, SlashCommand.Receipt> receipts = new LinkedHashMap<>();
    final List<UnseenWrite> unseen = new ArrayList<>();
    final Map<String, List<WorkerFailure>> workerFailures = new HashMap<>();
    private final List<ReviewRequest> requests = new ArrayList<>();
    private final List<SpendEntry> spend = new ArrayList<>();
    private final SimulatedGitHub simulatedGitHub;
    private final Instant createdAt;

    Loop.Options options;
    Status status = new Status(LoopState.ACTIVE, Phase.STARTING, "Registered.", 0, 0, null, null, MonitoringMode.NONE);
    int run = 1;
    int writes;
    Instant runStartedAt;
    Intent openIntent;
    String obstacle;
    CommitId inspectedHead;
    private PullRequestTracking tracking;

    InMemoryLoopStore(SimulatedGitHub simulatedGitHub, Loop.Options options) {
        this.simulatedGitHub = simulatedGitHub;
        this.options = options;
        createdAt = simulatedGitHub.now;
        runStartedAt = simulatedGitHub.now;
        tracking = PullRequestTracking.first(simulatedGitHub.pullRequest(), simulatedGitHub.now);
    }

    StoredLoop read() {
        Instant midnight = simulatedGitHub.now.truncatedTo(ChronoUnit.DAYS);
        return new StoredLoop(
                new Loop(
                        1,
                        new NodeId("id"),
                        REF,
                        "url",
                        "Title",
                        "author",
                        options,
                        status,
                        run,
                        1,
                        0,
                        1,
                        obstacle,
                        null,
                        null,
                        tracking,
                        inspectedHead,
                        runStartedAt,
                        createdAt,
                        simulatedGitHub.now),
                List.copyOf(reviews),
                List.copyOf(requests),
                findings.stream().map(SimulatedFindingRow::read).toList(),
                changes.stream().map(SimulatedChangeRow::read).toList(),
                List.copyOf(recaps),
                List.copyOf(approved),
                openIntent,
                List.copyOf(receipts.values()),
                new StoredLoop.EstimatedSpend(
                        totalSpent(each -> each.run() == run),
                        totalSpent(each -> !each.at().isBefore(midnight))));
    }

    private double totalSpent(Predicate<SpendEntry> filter) {
        return spend.stream().filter(filter).mapToDouble(SpendEntry::dollars).sum();
    }

    void record(Observation observation) {
        if (observation instanceof Observation.NewReview seen) {
            reviews.add(seen.review());
            spend.add(new SpendEntry(run, simulatedGitHub.now, requireNonNullElse(seen.dollars(), 0.0)));
        } else if (observation instanceof Observation.TrackingChanged seen) {
            tracking = seen.tracking();
        } else if (observation instanceof Observation.Reopened reopened) {
            finding(reopened.findingId()).reopen();
        } else if (observation instanceof Observation.RequestByOthers) {
            addRequest(ReviewRequest.Outcome.BY_OTHERS);
        } else if (observation instanceof Observation.RequestAccepted taken) {
            settleRequest(taken.requestId(), ReviewRequest.Outcome.TAKEN);
        } else if (observation instanceof Observation.NewFinding found) {
            findings.add(new SimulatedFindingRow(findings.size(), found));
        } else if (observation instanceof Observation.ThreadStateChanged change) {
            finding(change.findingId()).standing = change.threadState();
        } else if (observation instanceof Observation.Resolved resolved) {
            finding(resolved.findingId()).markResolved(simulatedGitHub.now);
        } else if (observation instanceof Observation.ReplyFound reply) {
            finding(reply.finding().id()).markAnswered(simulatedGitHub.now);
        } else {
            throw new IllegalArgumentException("Unhandled: " + observation);
        }
    }

    SimulatedFindingRow finding(long id) {
        return findings.get((int) id);
    }

    SimulatedChangeRow change(long id) {
        return changes.get((int) id);
    }

    List<SimulatedFindingRow> findingsIn(SimulatedChangeRow change) {
        return findings.stream().filter(finding -> finding.isIn(change)).toList();
    }

    List<SimulatedChangeRow> activeFixes() {
        return changes.stream()
                .filter(change -> change.read().isUnrevertedFix())
                .toList();
    }

    Optional<SimulatedChangeRow> prepared() {
        return changes.stream()
                .filter(change -> change.state == Change.State.PREPARED)
                .findFirst();
    }

    long addRequest(ReviewRequest.Outcome outcome) {
        requests.add(new ReviewRequest(
                requests.size(), run, simulatedGitHub.head(), reviews.size(), outcome, null, simulatedGitHub.now));
        return requests.size() - 1L;
    }

    void settleRequest(long id, ReviewRequest.Outcome outcome) {
        ReviewRequest old = requests.get((int) id);
        requests.set(
                (int) id,
                new ReviewRequest(id, old.run(), old.headOid(), old.knownReviews(), outcome, "Refused.", old.at()));
    }

    SimulatedChangeRow prepare(UUID key, int round, List<Long> reverts) {
        var change = new SimulatedChangeRow(changes.size(), key, run, round, simulatedGitHub.head(), reverts);
        changes.add(change);
        return change;
    }

    void discard(SimulatedChangeRow change) {
        change.state = Change.State.DISCARDED;
        findingsIn(change).forEach(finding -> finding.fix = null);
    }

    void setCommit(SimulatedChangeRow change, CommitId commit) {
        change.commit = commit;
        findingsIn(change).forEach(finding -> finding.moveFix(change.id, commit));
    }

    /** Replaces the verdict of the latest recap. */
    void setVerdict(Recap.Verdict verdict, boolean byPerson, List<Integer> rounds, boolean shipped) {
        Recap old = recaps.remove(recaps.size() - 1);
        recaps.add(new Recap(
                old.round(),
                verdict,
                byPerson,
                old.judgeVerdict(),
                old.rationale(),
                rounds,
                List.of(),
                shipped,
                old.createdAt()));
    }
}
