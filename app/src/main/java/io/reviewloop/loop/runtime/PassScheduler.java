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
 * Schedules passes. Every wake-up ends in {@link #wake}, which sets the loop's one Quartz trigger, so wake-ups merge and
 * a loop's passes run one at a time, on any node. A wake-up for later is kept in one of three places:
 *
 * <ul>
 *   <li>{@code loop.due_at} holds a deadline. It is written in the same transaction as the state that it belongs to.
 *   <li>{@code loop.look_at} holds a time at which another snapshot is only useful. {@link ProbeJob} wakes these loops as
 *       the rate limit allows, so that many waiting loops cannot use up the quota.
 *   <li>{@link #wakeAt} keeps it in this node's memory, for callers that cannot write to the database: it is down, or
 *       they hold a lock, or they handle a burst of webhooks. Polling makes up for one that is lost in a crash.
 * </ul>
 *
 * <p>The limiters and the webhook throttle only decide whose turn it is and when, and then call this class.
 */
@Component
public class PassScheduler {

    private final Scheduler scheduler;
    private final TransactionTemplate transactions;
    private final LoopScheduleStore scheduleStore;
    private final Clock clock;
    private final Map<Long, Instant> pendingWakeUps = Collections.synchronizedMap(new LinkedHashMap<>());

    PassScheduler(Scheduler scheduler, TransactionTemplate transactions, LoopScheduleStore scheduleStore, Clock clock) {
        this.transactions = transactions;
        this.scheduler = scheduler;
        this.scheduleStore = scheduleStore;
        this.clock = clock;
    }

    /** Starts a pass as soon as a thread is free. If this throws, the wake-up is kept and tried again. */
    public void wake(long loopId) {
        try {
            setTrigger(loopId);
        } catch (RuntimeException e) {
            wakeSoon(loopId);
            throw e;
        }
    }

    private void setTrigger(long loopId) {
        String name = String.valueOf(loopId);
        JobDetail job = JobBuilder.newJob(PassJob.class)
                .withIdentity(name, "pass")
                .requestRecovery()
                .build();
        Trigger now = TriggerBuilder.newTrigger()
                .withIdentity(name, "pass")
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

    /** Like {@link #wake}, but neither blocks nor fails. */
    public void wakeSoon(long loopId) {
        wakeAt(loopId, Instant.MIN);
    }

    /** Keeps the wake-up in this node's memory. If a loop has two, the earlier one is kept. */
    public void wakeAt(long loopId, Instant time) {
        pendingWakeUps.merge(loopId, time, BinaryOperator.minBy(Comparator.naturalOrder()));
    }

    public void wakeDue() {
        scheduleStore
                .claimDue(clock.instant(), clock.instant().plus(PassRunner.LEASE))
                .forEach(this::wake);
    }

    @Scheduled(fixedDelay = 250)
    void tick() {
        wakeDue();
        for (Long loopId : pendingWakeUps.keySet().toArray(Long[]::new)) {
            Instant time = pendingWakeUps.getOrDefault(loopId, Instant.MAX);
            if (!time.isAfter(clock.instant()) && pendingWakeUps.remove(loopId, time)) {
                wake(loopId);
            }
        }
    }
}
