package io.reviewloop.loop;

import io.reviewloop.config.Settings;
import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.Timers;
import io.reviewloop.model.Watched;
import io.reviewloop.rules.Sweep;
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
 * Watches the waiting loops with batched queries, and wakes those whose pull request has changed. It runs once in the
 * cluster. Quartz stores this class's name, so it keeps it.
 */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public final class ProbeJob implements Job {

    /** With a credential's name, the key of the time at which it has earned its last sweep. */
    private static final String NOT_BEFORE = "notBefore ";

    /** The probe cannot see a thread being resolved or a comment edited, so every so many intervals a loop gets a full look. */
    private static final int INTERVALS_BETWEEN_FULL_LOOKS = 40;

    private static final Duration RESTING_WATCHED_FOR = Duration.ofDays(14);

    private final GitHubs githubs;
    private final Timers timers;
    private final Waker waker;
    private final Clock clock;
    private final Duration interval;

    ProbeJob(GitHubs githubs, Timers timers, Waker waker, Settings settings, Clock clock) {
        this.interval = settings.poll().interval();
        this.githubs = githubs;
        this.timers = timers;
        this.waker = waker;
        this.clock = clock;
    }

    @Override
    public void execute(JobExecutionContext context) {
        JobDataMap shared = context.getJobDetail().getJobDataMap();
        Instant now = clock.instant();
        Map<String, GitHub> byOwner = new HashMap<>();
        timers.watched(now.minus(RESTING_WATCHED_FOR)).stream()
                .collect(Collectors.groupingBy(loop -> byOwner.computeIfAbsent(loop.owner(), githubs::of)))
                .forEach((github, loops) -> {
                    String key = NOT_BEFORE + github.name();
                    if (!shared.containsKey(key) || !now.isBefore(Instant.parse(shared.getString(key)))) {
                        shared.put(
                                key,
                                now.plus(github.timeToEarn(sweep(github, loops, now)))
                                        .toString());
                    }
                });
    }

    /** Gives the points that it cost. */
    private int sweep(GitHub github, List<Watched> loops, Instant now) {
        var sweep = Sweep.plan(
                loops,
                (int) interval.dividedBy(github.timeToEarn(1)),
                now,
                interval.multipliedBy(INTERVALS_BETWEEN_FULL_LOOKS));
        Probing probing = Probing.of(github, sweep.batches(), batch -> probe(github, batch));
        if (probing.rateLimited()) {
            return probing.points();
        }
        // After a failure too: a full look is how a loop comes to say that GitHub or the token has failed.
        sweep.fullLooks().forEach(loop -> waker.wake(loop.loopId()));
        return probing.points() + sweep.pointsForLooks();
    }

    private int probe(GitHub github, List<Watched> batch) {
        timers.markProbed(batch, clock.instant());
        GitHub.Probe probe = github.probe(batch.stream().map(Watched::nodeId).toList());
        for (Watched loop : batch) {
            String pulse = probe.pulses().get(loop.nodeId());
            if (!Objects.equals(pulse, loop.pulse())) {
                waker.wake(loop.loopId());
                timers.replacePulse(loop, pulse);
            }
        }
        return probe.points();
    }
}
