package io.reviewloop.loop.runtime;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.jobs.CredentialJob;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.PolledLoop.Need;
import io.reviewloop.loop.rules.PollingPlan;
import io.reviewloop.loop.store.LoopScheduleStore;
import io.reviewloop.loop.store.PollingStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;

/** Polls one credential's waiting loops with batched queries, and wakes those whose pull request has changed. */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public record ProbeJob(
        GitHubClientRegistry githubs,
        PollingStore pollingStore,
        LoopScheduleStore scheduleStore,
        PassScheduler passScheduler,
        LoopSettings.Poll settings,
        Clock clock)
        implements CredentialJob {

    /** The probe misses resolved threads and edited comments, so a loop gets a snapshot after this many intervals. */
    private static final int INTERVALS_BETWEEN_SNAPSHOTS = 40;

    /** Passes start in the order of their wake-ups, so routine snapshots in a queue this long would delay reviews. */
    private static final Duration BUSY_QUEUE = Duration.ofMillis(250);

    static final Duration INACTIVE_POLLED_FOR = Duration.ofDays(14);

    @Override
    public void run(String credential, JobExecutionContext context) {
        run(credential, context.getJobDetail().getJobDataMap());
    }

    /** {@code jobData} holds what one run leaves for the next. */
    public void run(String credential, JobDataMap jobData) {
        var state = new PollingState(jobData);
        Instant now = clock.instant();
        Instant paidUntil = state.paidUntil();
        // A run that started late must not make the next one miss its turn. The debt carries over, so the share holds.
        if (paidUntil.isAfter(now.plus(settings.interval().dividedBy(4)))) {
            return;
        }
        List<String> owners = githubs.ownersUsing(credential, pollingStore::listOwners);
        if (!owners.isEmpty()) {
            GitHubClient github = githubs.clientFor(owners.get(0));
            Duration delay = github.rateLimit().pollingDelayFor(poll(github, plan(github, owners, state, now), state));
            state.setPaidUntil((paidUntil.isAfter(now) ? paidUntil : now).plus(delay));
        }
    }

    private PollingPlan plan(GitHubClient github, List<String> owners, PollingState state, Instant now) {
        Duration interval = settings.interval();
        int points = (int) interval.dividedBy(github.rateLimit().pollingDelayFor(1));
        Instant since = now.minus(INACTIVE_POLLED_FOR);
        List<PolledLoop> inTurn = Stream.of(Need.values())
                .map(need -> pollingStore.findPolled(
                        owners, need, since, state.position(need), PollingPlan.capacity(need, points)))
                .flatMap(List::stream)
                .toList();
        List<PolledLoop> requesting =
                pollingStore.findRequestingSnapshot(owners, since, now, PollingPlan.snapshotCapacity(points));
        return PollingPlan.plan(inTurn, requesting, points, now, interval.multipliedBy(INTERVALS_BETWEEN_SNAPSHOTS));
    }

    /** Returns the API points that the poll cost. */
    private int poll(GitHubClient github, PollingPlan pollingPlan, PollingState state) {
        ProbeResult probeResult = ProbeResult.sendBatches(github, pollingPlan.batches(), batch -> {
            // A batch that fails has had its turn too, or it would block the others. The retry of its half is no turn.
            if (pollingPlan.batches().contains(batch)) {
                state.recordTurnOf(batch);
            }
            return probe(github, batch);
        });
        if (probeResult.rateLimited()) {
            return probeResult.points();
        }
        // Loops are woken after a failed probe too, because a loop reports a failure of GitHub or the token only when
        // it takes a snapshot.
        boolean busy = !pollingPlan.loopsToSnapshot().isEmpty() && pollingStore.hasPassWaitingFor(BUSY_QUEUE);
        PollingPlan snapshots = busy ? pollingPlan.withoutRoutineSnapshots() : pollingPlan;
        snapshots.loopsToSnapshot().forEach(loop -> passScheduler.wake(loop.loopId()));
        return probeResult.points() + snapshots.snapshotPoints();
    }

    private int probe(GitHubClient github, List<PolledLoop> batch) {
        scheduleStore.markProbed(batch, clock.instant());
        GitHubClient.ProbeResult probe =
                github.probe(batch.stream().map(PolledLoop::nodeId).toList());
        for (PolledLoop loop : batch) {
            String currentFingerprint = probe.fingerprints().get(loop.nodeId());
            if (!Objects.equals(currentFingerprint, loop.fingerprint())) {
                passScheduler.wake(loop.loopId());
                scheduleStore.replaceFingerprint(loop, currentFingerprint);
            }
        }
        return probe.points();
    }
}
