package io.reviewloop.loop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.config.Settings;
import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.ledger.Timers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.quartz.DisallowConcurrentExecution;
import org.quartz.Job;
import org.quartz.JobDataMap;
import org.quartz.JobExecutionContext;
import org.quartz.PersistJobDataAfterExecution;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Watches every waiting loop with one batched query, and wakes those whose pull request has changed. Quartz stores
 * this class's name, so it keeps it.
 */
@DisallowConcurrentExecution
@PersistJobDataAfterExecution
public final class ProbeJob implements Job {
    private static final Logger log = LoggerFactory.getLogger(ProbeJob.class);
    private static final String NOT_BEFORE = "notBefore";
    private static final String RESTING_AFTER = "restingAfter";

    /** The probe cannot see a thread being resolved or a comment edited, so every so many intervals a loop gets a full look. */
    private static final int INTERVALS_BETWEEN_FULL_LOOKS = 40;

    /** Loops that are not running take turns, so that however many there are, they hardly slow the others. */
    private static final int RESTING_PER_SWEEP = 100;

    private static final Duration RESTING_WATCHED_FOR = Duration.ofDays(14);

    private final GitHub github;
    private final Timers timers;
    private final Waker waker;
    private final Clock clock;
    private final Duration fullLook;

    ProbeJob(GitHub github, Timers timers, Waker waker, Settings settings, Clock clock) {
        this.fullLook = settings.poll().interval().multipliedBy(INTERVALS_BETWEEN_FULL_LOOKS);
        this.github = github;
        this.timers = timers;
        this.waker = waker;
        this.clock = clock;
    }

    @Override
    public void execute(JobExecutionContext context) {
        JobDataMap shared = context.getJobDetail().getJobDataMap();
        Instant now = clock.instant();
        if (shared.containsKey(NOT_BEFORE) && now.isBefore(Instant.parse(shared.getString(NOT_BEFORE)))) {
            return;
        }
        long after = Long.parseLong(requireNonNullElse(shared.getString(RESTING_AFTER), "0"));
        List<Timers.Watched> resting = timers.resting(now.minus(RESTING_WATCHED_FOR), after, RESTING_PER_SWEEP);
        shared.put(
                RESTING_AFTER,
                String.valueOf(
                        resting.size() < RESTING_PER_SWEEP
                                ? 0
                                : resting.get(resting.size() - 1).loopId()));
        List<Timers.Watched> loops = Stream.concat(timers.running().stream(), resting.stream())
                .sorted(Comparator.comparing(Timers.Watched::passedAt))
                .toList();
        if (loops.isEmpty()) {
            return;
        }
        try {
            shared.put(
                    NOT_BEFORE, now.plus(github.timeToEarn(sweep(loops, now))).toString());
        } catch (GitHubException e) {
            // Each loop meets the same failure at its deadline, and then reports it.
            log.warn("The probe failed. {}", e.getMessage());
            e.until().ifPresent(until -> shared.put(NOT_BEFORE, until.toString()));
        }
    }

    /** The loops come longest without a pass first. Gives the points that watching cost. Full looks take no more of them than the probe does. */
    private int sweep(List<Timers.Watched> loops, Instant now) {
        GitHub.Probe probe =
                github.probe(loops.stream().map(Timers.Watched::nodeId).toList());
        int fullLooks = 0;
        for (Timers.Watched loop : loops) {
            String pulse = probe.pulses().get(loop.nodeId());
            if (!Objects.equals(pulse, loop.pulse())) {
                waker.wake(loop.loopId());
                timers.setPulse(loop.loopId(), pulse);
            } else if (fullLooks < probe.points()
                    && loop.passedAt().plus(fullLook).isBefore(now)) {
                waker.wake(loop.loopId());
                fullLooks++;
            }
        }
        return probe.points() + fullLooks;
    }
}
