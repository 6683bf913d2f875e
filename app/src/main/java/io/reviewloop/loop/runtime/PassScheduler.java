package io.reviewloop.loop.runtime;

import io.reviewloop.loop.store.LoopScheduleStore;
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

/**
 * Schedules passes. Each loop has one job with one trigger, so its wake-ups merge and its passes run one at a time, on
 * any node.
 */
@Component
public class PassScheduler {

    private final Scheduler scheduler;
    private final TransactionTemplate transactions;
    private final LoopScheduleStore loopScheduleStore;
    private final Clock clock;
    private final Map<Long, Instant> pendingWakeUps = Collections.synchronizedMap(new LinkedHashMap<>());

    PassScheduler(
            Scheduler scheduler, TransactionTemplate transactions, LoopScheduleStore loopScheduleStore, Clock clock) {
        this.transactions = transactions;
        this.scheduler = scheduler;
        this.loopScheduleStore = loopScheduleStore;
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
        // Outside a transaction, Quartz's lock lasts for one statement only, and a pass that is just ending could
        // delete the new trigger.
        transactions.executeWithoutResult(transaction -> {
            try {
                scheduler.scheduleJob(job, Set.of(now), true);
            } catch (SchedulerException e) {
                throw new IllegalStateException("Loop " + loopId + " could not be woken", e);
            }
        });
    }

    /** Like {@link #wake}, but cannot fail: if the database is unavailable, the wake-up is kept until it is back. */
    public void wakeSoon(long loopId) {
        wakeAt(loopId, Instant.MIN);
    }

    /** Keeps the wake-up in this node's memory. If a loop has two, the earlier one is kept. */
    public void wakeAt(long loopId, Instant time) {
        pendingWakeUps.merge(loopId, time, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    /**
     * Wakes the loops whose deadlines have passed. A deadline is stored in the loop's row, together with the state that
     * it belongs to.
     */
    public void wakeDue() {
        loopScheduleStore
                .claimDue(clock.instant(), clock.instant().plus(PassRunner.LEASE))
                .forEach(this::wakeOrRetryLater);
    }

    @Scheduled(fixedDelay = 250)
    void tick() {
        wakeDue();
        for (Long loopId : pendingWakeUps.keySet().toArray(Long[]::new)) {
            Instant time = pendingWakeUps.getOrDefault(loopId, Instant.MAX);
            if (!time.isAfter(clock.instant()) && pendingWakeUps.remove(loopId, time)) {
                wakeOrRetryLater(loopId);
            }
        }
    }

    private void wakeOrRetryLater(long loopId) {
        try {
            wake(loopId);
        } catch (RuntimeException e) {
            wakeSoon(loopId);
            throw e;
        }
    }
}
