package io.reviewloop.watch;

import io.reviewloop.config.Settings;
import io.reviewloop.ledger.Watchlist;
import io.reviewloop.loop.WatchJob;
import io.reviewloop.model.Hint;
import io.reviewloop.model.WatchRule;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.quartz.JobBuilder;
import org.quartz.JobKey;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.scheduling.annotation.SchedulingConfigurer;
import org.springframework.scheduling.config.ScheduledTaskRegistrar;
import org.springframework.stereotype.Component;
import org.springframework.transaction.support.TransactionTemplate;

/** The watch rules, and when {@link WatchJob} runs: at each poll, and at once on a webhook's word. Without rules it never does. */
@Component
class WatchSchedule implements SmartInitializingSingleton, SchedulingConfigurer {
    private static final Logger log = LoggerFactory.getLogger(WatchSchedule.class);

    private static final JobKey JOB = JobKey.jobKey("watch");
    private static final TriggerKey SWEEP = TriggerKey.triggerKey("watch");
    private static final TriggerKey SOON = TriggerKey.triggerKey("watch-soon");

    private final List<WatchRule> rules;
    private final Duration interval;
    private final Watchlist watchlist;
    private final Scheduler scheduler;
    private final TransactionTemplate transactions;
    private final Clock clock;

    WatchSchedule(
            Settings settings,
            Watchlist watchlist,
            Scheduler scheduler,
            TransactionTemplate transactions,
            Clock clock) {
        this.rules = settings.watchRules();
        this.interval = settings.poll().interval();
        this.watchlist = watchlist;
        this.scheduler = scheduler;
        this.transactions = transactions;
        this.clock = clock;
    }

    @Override
    public void afterSingletonsInstantiated() {
        watchlist.forgetRulesBut(rules);
        // Those that are new begin now, and not at their first patrol.
        boolean wanted = !rulesInForce().isEmpty();
        inTransaction(() -> {
            if (wanted) {
                scheduleSweeps();
            } else if (scheduler.deleteJob(JOB)) {
                log.warn(
                        "This node has no watch rules, so those that were in force are dropped. If other nodes still have them, they start afresh there: give every node the same reviewloop.watch settings.");
            }
        });
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (hasRules()) {
            tasks.addFixedDelayTask(() -> inTransaction(this::putBackIfMissing), interval);
        }
    }

    private void putBackIfMissing() throws SchedulerException {
        if (!scheduler.checkExists(JOB)) {
            log.warn(
                    "A node without watch rules has switched them off, and this one switches them on again. Give every node the same reviewloop.watch settings.");
            scheduleSweeps();
        }
    }

    private void scheduleSweeps() throws SchedulerException {
        Trigger sweep = TriggerBuilder.newTrigger()
                .withIdentity(SWEEP)
                .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(interval.toMillis())
                        .repeatForever()
                        .withMisfireHandlingInstructionNextWithRemainingCount())
                .build();
        scheduler.scheduleJob(
                JobBuilder.newJob(WatchJob.class)
                        .withIdentity(JOB)
                        .storeDurably()
                        .build(),
                Set.of(sweep),
                true);
    }

    boolean hasRules() {
        return !rules.isEmpty();
    }

    List<WatchRule.InForce> rulesInForce() {
        return rules.stream()
                .map(rule -> watchlist.inForce(rule, clock.instant()))
                .toList();
    }

    static boolean isSweep(Trigger trigger) {
        return trigger.getKey().equals(SWEEP);
    }

    /** False if no rule covers its repository. */
    boolean cue(Hint.News news) {
        if (news.nodeId().value().isEmpty() || rules.stream().noneMatch(rule -> rule.covers(news.ref()))) {
            return false;
        }
        watchlist.cue(news.nodeId(), news.ref().owner(), clock.instant());
        runSoon();
        return true;
    }

    /** There is one such trigger, so calls merge. The job is left as it is, since it holds what has been spent. */
    void runSoon() {
        Trigger now = TriggerBuilder.newTrigger()
                .withIdentity(SOON)
                .forJob(JOB)
                .withSchedule(SimpleScheduleBuilder.simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires())
                .build();
        inTransaction(() -> {
            // This takes Quartz's lock, which then holds for the other calls too.
            scheduler.unscheduleJob(SOON);
            putBackIfMissing();
            scheduler.scheduleJob(now);
        });
    }

    private interface Scheduling {
        void run() throws SchedulerException;
    }

    private void inTransaction(Scheduling scheduling) {
        transactions.executeWithoutResult(transaction -> {
            try {
                scheduling.run();
            } catch (SchedulerException e) {
                throw new IllegalStateException("The watch rules could not be scheduled", e);
            }
        });
    }
}
