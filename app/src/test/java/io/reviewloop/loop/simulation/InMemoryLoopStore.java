package io.reviewloop.loop.simulation;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.MonitoringMode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.Proposal;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.UnseenWrite;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.LoopUpdate;
import io.reviewloop.loop.events.ReviewEvent;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.worker.WorkerFailure;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;

/** Holds one stored loop, which the service's own events change, and the few things that events do not cover. */
final class InMemoryLoopStore {

    static final PullRequestRef REF = new PullRequestRef("harbour", "ferry", 1);

    private record SpendEntry(int run, Instant at, double reviews, double model, long unpricedTokens) {}

    final List<Proposal> approved = new ArrayList<>();
    final List<UnseenWrite> unseen = new ArrayList<>();
    final Map<String, List<WorkerFailure>> workerFailures = new HashMap<>();
    private final List<SpendEntry> spend = new ArrayList<>();
    private final SimulatedGitHub github;
    private StoredLoop stored;
    private Loop loop;
    private long ids;
    private WriteIntent openWrite;
    private WriteIntent openPush;

    InMemoryLoopStore(SimulatedGitHub github, Loop.Options options) {
        this.github = github;
        var status = new LoopStatus(
                LoopState.ACTIVE,
                Phase.STARTING,
                new Cause.Working("Registered."),
                0,
                0,
                null,
                null,
                MonitoringMode.NONE);
        var tracking = PullRequestTracking.first(github.pullRequest(), github.now);
        loop = new Loop(
                1,
                new NodeId("id"),
                REF,
                "url",
                "Title",
                "author",
                options,
                status,
                1,
                1,
                0,
                1,
                null,
                null,
                tracking,
                null,
                null,
                github.now,
                github.now,
                github.now);
        stored = StoredLoop.of(loop, List.of());
    }

    Loop loop() {
        return loop;
    }

    LoopState state() {
        return loop.status().state();
    }

    StoredLoop read() {
        Instant midnight = github.now.truncatedTo(ChronoUnit.DAYS);
        WriteIntent open = openWrite == null
                ? openPush
                : new WriteIntent(openWrite.kind(), openWrite.at(), openPush != null, null);
        var spent = new StoredLoop.EstimatedSpend(
                totalSpent(each -> each.run() == loop.run()),
                totalSpent(each -> !each.at().isBefore(midnight)),
                spend.stream()
                        .filter(each -> each.run() == loop.run())
                        .mapToLong(SpendEntry::unpricedTokens)
                        .sum(),
                ModelUsage.NONE);
        return new StoredLoop(
                loop,
                stored.reviews(),
                stored.requests(),
                stored.findings(),
                stored.changes(),
                stored.recaps(),
                List.copyOf(approved),
                open,
                stored.receipts(),
                spent);
    }

    private StoredLoop.Dollars totalSpent(Predicate<SpendEntry> filter) {
        return new StoredLoop.Dollars(
                spend.stream().filter(filter).mapToDouble(SpendEntry::reviews).sum(),
                spend.stream().filter(filter).mapToDouble(SpendEntry::model).sum());
    }

    void recordModelRun(double dollars, long unpricedTokens) {
        spend.add(new SpendEntry(loop.run(), github.now, 0, dollars, unpricedTokens));
    }

    void record(LoopEvent event) {
        record(List.of(event));
    }

    void record(List<? extends LoopEvent> events) {
        if (events.isEmpty()) {
            return;
        }
        stored = LoopUpdate.apply(read(), events, github.now, table -> ++ids).stored();
        loop = stored.loop();
        InvariantChecker.failIf(stored.changes(Change.State.PREPARED).size() > 1, "a second prepared change");
        for (LoopEvent event : events) {
            if (event instanceof ReviewEvent.NewReview review) {
                spend.add(new SpendEntry(loop.run(), github.now, requireNonNullElse(review.dollars(), 0.0), 0, 0));
            }
        }
    }

    void setStatus(LoopStatus status) {
        setStatus(status, true);
    }

    void setStatus(LoopStatus status, boolean keepsPushBlocker) {
        loop = new Loop(
                loop.id(),
                loop.nodeId(),
                loop.ref(),
                loop.url(),
                loop.title(),
                loop.author(),
                loop.options(),
                status,
                loop.run(),
                1,
                0,
                1,
                keepsPushBlocker ? loop.pushBlocker() : null,
                loop.statusCommentId(),
                loop.tracking(),
                loop.inspectedHead(),
                loop.commitStatus(),
                loop.runStartedAt(),
                loop.createdAt(),
                github.now);
    }

    void addIntent(WriteIntent.Kind kind, String subject) {
        var intent = new WriteIntent(kind, github.now);
        openPush = kind == WriteIntent.Kind.PUSH ? intent : openPush;
        openWrite = kind == WriteIntent.Kind.PUSH ? null : intent;
        unseen.add(new UnseenWrite(++ids, kind, subject, github.now, false));
    }

    void markLastIntentDone() {
        UnseenWrite last = unseen.remove(unseen.size() - 1);
        unseen.add(new UnseenWrite(last.id(), last.kind(), last.subject(), last.at(), true));
        openPush = last.kind() == WriteIntent.Kind.PUSH ? null : openPush;
        openWrite = null;
    }

    void settlePushes() {
        openPush = null;
    }
}
