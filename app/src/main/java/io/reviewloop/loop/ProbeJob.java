package io.reviewloop.loop;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.ledger.Timers;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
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
    /** The probe cannot see a thread being resolved or a comment edited, so now and then a loop gets a full look. */
    private static final Duration FULL_LOOK = Duration.ofMinutes(10);

    private final GitHub github;
    private final Timers timers;
    private final Waker waker;
    private final Clock clock;

    ProbeJob(GitHub github, Timers timers, Waker waker, Clock clock) {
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
        List<Timers.Watched> loops = timers.watched();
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

    /** Gives the points that watching cost. Full looks take no more of them than the probe does. */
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
                    && loop.passedAt().plus(FULL_LOOK).isBefore(now)) {
                waker.wake(loop.loopId());
                fullLooks++;
            }
        }
        return probe.points() + fullLooks;
    }
}
