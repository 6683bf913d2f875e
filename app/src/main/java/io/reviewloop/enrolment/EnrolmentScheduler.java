package io.reviewloop.enrolment;

import io.reviewloop.github.WebhookHint;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.jobs.CredentialJobScheduler;
import io.reviewloop.loop.LoopSettings;
import java.time.Clock;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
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

/** Schedules {@link EnrolmentJob} at each polling interval and after a relevant webhook, if there are watch rules. */
@Component
public record EnrolmentScheduler(
        WatchRuleList watchRules,
        LoopSettings.Poll poll,
        EnrolmentStore store,
        Scheduler scheduler,
        CredentialJobScheduler jobs,
        GitHubClientRegistry githubs,
        TransactionTemplate transactions,
        Clock clock)
        implements SmartInitializingSingleton, SchedulingConfigurer {
    private static final Logger log = LoggerFactory.getLogger(EnrolmentScheduler.class);

    private static final JobKey JOB_KEY = JobKey.jobKey("watch");
    private static final TriggerKey PERIODIC_TRIGGER = TriggerKey.triggerKey("watch");

    @Override
    public void afterSingletonsInstantiated() {
        store.deleteRulesExcept(watchRules.rules());
        // Activate new rules now, rather than at the job's first run.
        watchRules.rules().forEach(rule -> store.activateRule(rule, clock.instant()));
        inTransaction(() -> {
            if (hasRules()) {
                schedulePeriodicRuns();
            } else if (scheduler.deleteJob(JOB_KEY)) {
                jobs.repeatFor(List.of(), EnrolmentJob.class, poll.interval());
                log.warn(
                        "This node has no watch rules, so those that were in force are dropped. If other nodes still have them, they start afresh there: give every node the same reviewloop.watch settings.");
            }
        });
    }

    @Override
    public void configureTasks(ScheduledTaskRegistrar tasks) {
        if (hasRules()) {
            tasks.addFixedDelayTask(() -> inTransaction(this::rescheduleIfMissing), poll.interval());
        }
    }

    private void rescheduleIfMissing() throws SchedulerException {
        if (!scheduler.checkExists(JOB_KEY)) {
            log.warn(
                    "A node without watch rules has switched them off, and this one switches them on again. Give every node the same reviewloop.watch settings.");
            schedulePeriodicRuns();
        }
    }

    private void schedulePeriodicRuns() throws SchedulerException {
        Trigger periodicTrigger = TriggerBuilder.newTrigger()
                .withIdentity(PERIODIC_TRIGGER)
                .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(poll.interval().toMillis())
                        .repeatForever()
                        .withMisfireHandlingInstructionNextWithRemainingCount())
                .build();
        var job =
                JobBuilder.newJob(EnrolmentSetupJob.class).withIdentity(JOB_KEY).storeDurably();
        scheduler.scheduleJob(job.build(), Set.of(periodicTrigger), true);
    }

    boolean hasRules() {
        return !watchRules.rules().isEmpty();
    }

    List<WatchRule.Active> rulesInForce(String owner) {
        return watchRules.rules().stream()
                .filter(rule -> rule.owner().equals(owner))
                .map(rule -> store.activateRule(rule, clock.instant()))
                .toList();
    }

    /** Lists the owners that have queued candidates or watch rules. */
    List<String> listOwners() {
        return Stream.concat(
                        store.listQueuedOwners().stream(),
                        watchRules.rules().stream().map(WatchRule::owner))
                .distinct()
                .toList();
    }

    /** Queues the pull request and triggers the job. Returns false if no watch rule covers its repository. */
    public boolean enqueueIfCovered(WebhookHint.PullRequestEvent event) {
        if (event.nodeId().value().isEmpty()
                || watchRules.rules().stream().noneMatch(rule -> rule.covers(event.ref()))) {
            return false;
        }
        store.enqueue(event.nodeId(), event.ref().owner(), clock.instant());
        jobs.runSoon(githubs.clientFor(event.ref()).name(), EnrolmentJob.class);
        return true;
    }

    private interface SchedulerAction {
        void run() throws SchedulerException;
    }

    private void inTransaction(SchedulerAction action) {
        transactions.executeWithoutResult(transaction -> {
            try {
                action.run();
            } catch (SchedulerException e) {
                throw new IllegalStateException("The watch rules could not be scheduled", e);
            }
        });
    }
}
