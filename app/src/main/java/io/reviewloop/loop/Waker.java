package io.reviewloop.loop;

import io.reviewloop.ledger.Timers;
import java.time.Clock;
import java.util.Set;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/** Starts passes. Each loop has one job with one trigger, so wake-ups merge and run one at a time, on any node. */
@Component
class Waker {
    private static final Logger log = LoggerFactory.getLogger(Waker.class);

    private final Scheduler scheduler;
    private final Timers timers;
    private final Clock clock;

    Waker(Scheduler scheduler, Timers timers, Clock clock) {
        this.scheduler = scheduler;
        this.timers = timers;
        this.clock = clock;
    }

    /** Call it outside a transaction: a trigger that commits late also fires late. */
    void wake(long loopId) {
        String name = String.valueOf(loopId);
        JobDetail job = JobBuilder.newJob(PassJob.class)
                .withIdentity(name, "pass")
                .requestRecovery()
                .build();
        Trigger now = TriggerBuilder.newTrigger()
                .withIdentity(name, "pass")
                .startNow()
                .withSchedule(SimpleScheduleBuilder.simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires())
                .build();
        try {
            scheduler.scheduleJob(job, Set.of(now), true);
        } catch (SchedulerException e) {
            log.warn("Loop {} could not be woken, and waits for its timer: {}", loopId, e.getMessage());
        }
    }

    /** Deadlines live in the loop's row, where they are stored together with the state that they belong to. */
    @Scheduled(fixedDelay = 250)
    void wakeDue() {
        timers.takeDue(clock.instant(), clock.instant().plus(Passes.LEASE)).forEach(this::wake);
    }
}
