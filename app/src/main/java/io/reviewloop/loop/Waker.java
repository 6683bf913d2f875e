package io.reviewloop.loop;

import io.reviewloop.ledger.Timers;
import java.time.Clock;
import java.time.Instant;
import java.util.Collections;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import java.util.function.BinaryOperator;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** Starts passes. Each loop has one job with one trigger, so wake-ups merge and run one at a time, on any node. */
@Component
public class Waker {

    private final Scheduler scheduler;
    private final TransactionTemplate transactions;
    private final Timers timers;
    private final Clock clock;
    private final Map<Long, Instant> owed = Collections.synchronizedMap(new LinkedHashMap<>());

    Waker(Scheduler scheduler, TransactionTemplate transactions, Timers timers, Clock clock) {
        this.transactions = transactions;
        this.scheduler = scheduler;
        this.timers = timers;
        this.clock = clock;
    }

    public void wake(long loopId) {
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
        // Outside a transaction Quartz's lock holds for one statement only, and a pass that is just ending could delete
        // the new trigger.
        transactions.executeWithoutResult(transaction -> {
            try {
                scheduler.scheduleJob(job, Set.of(now), true);
            } catch (SchedulerException e) {
                throw new IllegalStateException("Loop " + loopId + " could not be woken", e);
            }
        });
    }

    /** Like {@link #wake}, but it cannot fail: if the database does not answer, the wake-up is kept until it does. */
    void wakeSoon(long loopId) {
        wakeAt(loopId, Instant.MIN);
    }

    /** This node keeps the wake-up in memory. Of two for one loop, the earlier stands. */
    public void wakeAt(long loopId, Instant time) {
        owed.merge(loopId, time, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    /** Deadlines live in the loop's row, where they are stored together with the state that they belong to. */
    public void wakeDue() {
        timers.takeDue(clock.instant(), clock.instant().plus(Passes.LEASE)).forEach(this::wakeOrKeep);
    }

    @Scheduled(fixedDelay = 250)
    void tick() {
        wakeDue();
        for (Long loopId : owed.keySet().toArray(Long[]::new)) {
            Instant time = owed.getOrDefault(loopId, Instant.MAX);
            if (!time.isAfter(clock.instant()) && owed.remove(loopId, time)) {
                wakeOrKeep(loopId);
            }
        }
    }

    private void wakeOrKeep(long loopId) {
        try {
            wake(loopId);
        } catch (RuntimeException e) {
            wakeSoon(loopId);
            throw e;
        }
    }
}
