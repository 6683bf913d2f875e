package io.reviewloop.rules.simulation;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Change;
import io.reviewloop.model.Command;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Intent;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Observation;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Proposal;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Recap;
import io.reviewloop.model.ReviewRequest;
import io.reviewloop.model.SeenReview;
import io.reviewloop.model.Sighting;
import io.reviewloop.model.Status;
import io.reviewloop.model.UnseenWrite;
import io.reviewloop.model.Watch;
import io.reviewloop.model.WorkerFailure;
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

/** The ledger's tables, in memory. */
final class Books {
    static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);

    private record Spent(int run, Instant at, double dollars) {}

    final List<SeenReview> reviews = new ArrayList<>();
    final List<FindingRow> findings = new ArrayList<>();
    final List<ChangeRow> changes = new ArrayList<>();
    final List<Recap> recaps = new ArrayList<>();
    final List<Proposal> approved = new ArrayList<>();
    final Map<NodeId, Command.Receipt> receipts = new LinkedHashMap<>();
    final List<UnseenWrite> unseen = new ArrayList<>();
    final Map<String, List<WorkerFailure>> workerFailures = new HashMap<>();
    private final List<ReviewRequest> requests = new ArrayList<>();
    private final List<Spent> spend = new ArrayList<>();
    private final World world;
    private final Instant createdAt;

    Loop.Options options;
    Status status = new Status(LoopState.ACTIVE, Phase.STARTING, "Registered.", 0, 0, null, null, Watch.NONE);
    int run = 1;
    int writes;
    Instant runStartedAt;
    Intent openIntent;
    String obstacle;
    CommitId inspectedHead;
    private Sighting sighting;

    Books(World world, Loop.Options options) {
        this.world = world;
        this.options = options;
        createdAt = world.now;
        runStartedAt = world.now;
        sighting = Sighting.first(world.pullRequest(), world.now);
    }

    Ledger read() {
        Instant midnight = world.now.truncatedTo(ChronoUnit.DAYS);
        return new Ledger(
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
                        sighting,
                        inspectedHead,
                        runStartedAt,
                        createdAt,
                        world.now),
                List.copyOf(reviews),
                List.copyOf(requests),
                findings.stream().map(FindingRow::read).toList(),
                changes.stream().map(ChangeRow::read).toList(),
                List.copyOf(recaps),
                List.copyOf(approved),
                openIntent,
                List.copyOf(receipts.values()),
                new Ledger.Spent(
                        spent(each -> each.run() == run),
                        spent(each -> !each.at().isBefore(midnight))));
    }

    private double spent(Predicate<Spent> which) {
        return spend.stream().filter(which).mapToDouble(Spent::dollars).sum();
    }

    void record(Observation observation) {
        if (observation instanceof Observation.NewReview seen) {
            reviews.add(seen.review());
            spend.add(new Spent(run, world.now, requireNonNullElse(seen.dollars(), 0.0)));
        } else if (observation instanceof Observation.NewSighting seen) {
            sighting = seen.sighting();
        } else if (observation instanceof Observation.Reopened reopened) {
            finding(reopened.findingId()).takeUpAgain();
        } else if (observation instanceof Observation.ForeignRequest) {
            addRequest(ReviewRequest.Outcome.BY_OTHERS);
        } else if (observation instanceof Observation.RequestTaken taken) {
            settleRequest(taken.requestId(), ReviewRequest.Outcome.TAKEN);
        } else if (observation instanceof Observation.NewFinding found) {
            findings.add(new FindingRow(findings.size(), found));
        } else if (observation instanceof Observation.NewStanding change) {
            finding(change.findingId()).standing = change.standing();
        } else if (observation instanceof Observation.Resolved resolved) {
            finding(resolved.findingId()).markResolved(world.now);
        } else if (observation instanceof Observation.ReplyFound reply) {
            finding(reply.finding().id()).markAnswered(world.now);
        } else {
            throw new IllegalArgumentException("Unhandled: " + observation);
        }
    }

    FindingRow finding(long id) {
        return findings.get((int) id);
    }

    ChangeRow change(long id) {
        return changes.get((int) id);
    }

    List<FindingRow> findingsIn(ChangeRow change) {
        return findings.stream().filter(finding -> finding.isIn(change)).toList();
    }

    List<ChangeRow> standingFixes() {
        return changes.stream().filter(change -> change.read().stands()).toList();
    }

    Optional<ChangeRow> prepared() {
        return changes.stream()
                .filter(change -> change.state == Change.State.PREPARED)
                .findFirst();
    }

    long addRequest(ReviewRequest.Outcome outcome) {
        requests.add(new ReviewRequest(requests.size(), run, world.head(), reviews.size(), outcome, null, world.now));
        return requests.size() - 1L;
    }

    void settleRequest(long id, ReviewRequest.Outcome outcome) {
        ReviewRequest old = requests.get((int) id);
        requests.set(
                (int) id,
                new ReviewRequest(id, old.run(), old.headOid(), old.knownReviews(), outcome, "Refused.", old.at()));
    }

    ChangeRow prepare(UUID key, int round, List<Long> reverts) {
        var change = new ChangeRow(changes.size(), key, run, round, world.head(), reverts);
        changes.add(change);
        return change;
    }

    void discard(ChangeRow change) {
        change.state = Change.State.DISCARDED;
        findingsIn(change).forEach(finding -> finding.fix = null);
    }

    void setCommit(ChangeRow change, CommitId commit) {
        change.commit = commit;
        findingsIn(change).forEach(finding -> finding.moveFix(change.id, commit));
    }

    /** Changes the latest recap. */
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
