package io.reviewloop.loop.runtime;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.LoopSettings;
import io.reviewloop.loop.PolledLoop;
import io.reviewloop.loop.rules.PollingPlan;
import io.reviewloop.loop.store.LoopScheduleStore;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;

/**
 * Polls the waiting loops with batched queries, and wakes those whose pull request has changed. Only one node runs it
 * at a time. Quartz stores this class's name, so renaming it needs a migration.
 */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public record ProbeJob(
        GitHubClientRegistry githubs,
        LoopScheduleStore scheduleStore,
        PassScheduler passScheduler,
        LoopSettings.Poll settings,
        Clock clock)
        implements Job {

    /** With a credential's name, this is the key of the earliest time at which the rate limit allows its next poll. */
    private static final String NOT_BEFORE = "notBefore ";

    /** The probe misses resolved threads and edited comments, so a loop gets a snapshot after this many intervals. */
    private static final int INTERVALS_BETWEEN_SNAPSHOTS = 40;

    static final Duration INACTIVE_POLLED_FOR = Duration.ofDays(14);

    @Override
    public void execute(JobExecutionContext context) {
        run(context.getJobDetail().getJobDataMap());
    }

    /** {@code shared} holds what one run leaves for the next. */
    public void run(JobDataMap shared) {
        Instant now = clock.instant();
        Map<String, GitHubClient> byOwner = new HashMap<>();
        scheduleStore.findPolledLoops(now.minus(INACTIVE_POLLED_FOR)).stream()
                .collect(Collectors.groupingBy(loop -> byOwner.computeIfAbsent(loop.owner(), githubs::clientFor)))
                .forEach((github, loops) -> {
                    String key = NOT_BEFORE + github.name();
                    if (!shared.containsKey(key) || !now.isBefore(Instant.parse(shared.getString(key)))) {
                        Duration delay = github.rateLimit().pollingDelayFor(poll(github, loops, now));
                        shared.put(key, now.plus(delay).toString());
                    }
                });
    }

    /** Returns the API points that the poll cost. */
    private int poll(GitHubClient github, List<PolledLoop> loops, Instant now) {
        Duration interval = settings.interval();
        int points = (int) interval.dividedBy(github.rateLimit().pollingDelayFor(1));
        var pollingPlan = PollingPlan.plan(loops, points, now, interval.multipliedBy(INTERVALS_BETWEEN_SNAPSHOTS));
        ProbeResult probeResult = ProbeResult.sendBatches(github, pollingPlan.batches(), batch -> probe(github, batch));
        if (probeResult.rateLimited()) {
            return probeResult.points();
        }
        // Loops are woken after a failed probe too, because a loop reports a failure of GitHub or the token only when
        // it takes a snapshot.
        pollingPlan.loopsToSnapshot().forEach(loop -> passScheduler.wake(loop.loopId()));
        return probeResult.points() + pollingPlan.snapshotPoints();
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
