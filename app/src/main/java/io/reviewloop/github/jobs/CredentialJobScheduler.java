package io.reviewloop.github.jobs;

import io.reviewloop.github.client.GitHubClientRegistry;
import java.time.Duration;
import java.time.Instant;
import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.JobExecutionContext;
import org.quartz.ObjectAlreadyExistsException;
import org.quartz.Scheduler;
import org.quartz.SchedulerException;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.quartz.TriggerKey;
import org.quartz.impl.matchers.GroupMatcher;
import org.springframework.transaction.support.TransactionTemplate;

/**
 * Gives each credential its own jobs, so that one that hangs delays no other, and any node can run them. A job is named
 * after its credential, in a group that is named after its class. It exists for as long as it has a trigger.
 */
public final class CredentialJobScheduler {
    private static final String ONCE = " once";

    private final Scheduler scheduler;
    private final GitHubClientRegistry githubs;
    private final TransactionTemplate transactions;

    /** The groups whose triggers this node has replaced since it started, as the interval may have been changed. */
    private final Set<String> upToDate = ConcurrentHashMap.newKeySet();

    CredentialJobScheduler(Scheduler scheduler, GitHubClientRegistry githubs, TransactionTemplate transactions) {
        this.scheduler = scheduler;
        this.githubs = githubs;
        this.transactions = transactions;
    }

    /** This is not the scheduler that runs passes. */
    public Scheduler quartz() {
        return scheduler;
    }

    /** Repeats the job for each credential that these owners use, and removes it for all others. */
    public void repeatFor(Collection<String> owners, Class<? extends CredentialJob> type, Duration interval) {
        List<String> wanted = githubs.credentialsOf(owners);
        String group = type.getSimpleName();
        List<String> scheduled = call(() -> scheduler.getTriggerKeys(GroupMatcher.triggerGroupEquals(group))).stream()
                .map(TriggerKey::getName)
                .toList();
        List<String> missing = wanted.stream()
                .filter(credential -> !upToDate.contains(group) || !scheduled.contains(credential))
                .toList();
        // Quartz has its own clock. The jobs are spread over the interval, so that they do not all need a thread at
        // once.
        Instant now = Instant.now();
        for (int index = 0; index < missing.size(); index++) {
            Instant start = now.plus(interval.multipliedBy(index).dividedBy(missing.size()));
            SimpleScheduleBuilder schedule = SimpleScheduleBuilder.simpleSchedule()
                    .withIntervalInMilliseconds(interval.toMillis())
                    .repeatForever()
                    .withMisfireHandlingInstructionNextWithRemainingCount();
            setTrigger(type, missing.get(index), group, schedule, start);
        }
        upToDate.add(group);
        // While this node cannot list the App's installations, it does not know which jobs the other nodes can run.
        if (!wanted.contains(GitHubClientRegistry.UNKNOWN_INSTALLATION)) {
            scheduled.stream()
                    .filter(credential -> !wanted.contains(credential))
                    .forEach(credential ->
                            inTransaction(() -> scheduler.unscheduleJob(TriggerKey.triggerKey(credential, group))));
        }
    }

    /** Runs the credential's job once more, as soon as it is not running. Repeated calls merge. */
    public void runSoon(String credential, Class<? extends CredentialJob> type) {
        var schedule = SimpleScheduleBuilder.simpleSchedule().withMisfireHandlingInstructionIgnoreMisfires();
        setTrigger(type, credential, type.getSimpleName() + ONCE, schedule, Instant.now());
    }

    /** Returns false for a run that {@link #runSoon} asked for. */
    public static boolean isPeriodicRun(JobExecutionContext context) {
        return !context.getTrigger().getKey().getGroup().endsWith(ONCE);
    }

    private void setTrigger(
            Class<? extends CredentialJob> type,
            String credential,
            String triggerGroup,
            SimpleScheduleBuilder schedule,
            Instant start) {
        JobDetail job = JobBuilder.newJob(type)
                .withIdentity(credential, type.getSimpleName())
                .build();
        Trigger trigger = TriggerBuilder.newTrigger()
                .forJob(job)
                .withIdentity(credential, triggerGroup)
                .withSchedule(schedule)
                .startAt(start)
                .build();
        inTransaction(() -> {
            try {
                return scheduler.scheduleJob(job, trigger);
            } catch (ObjectAlreadyExistsException e) {
                // The job is not replaced, because its data holds the points that it has spent.
                return scheduler.checkExists(trigger.getKey())
                        ? scheduler.rescheduleJob(trigger.getKey(), trigger)
                        : scheduler.scheduleJob(trigger);
            }
        });
    }

    private interface SchedulerCall<T> {
        T run() throws SchedulerException;
    }

    /** Quartz keeps its lock until the transaction ends. Outside one, the lock lasts for a single statement. */
    private void inTransaction(SchedulerCall<?> action) {
        transactions.executeWithoutResult(transaction -> call(action));
    }

    private static <T> T call(SchedulerCall<T> action) {
        try {
            return action.run();
        } catch (SchedulerException e) {
            throw new IllegalStateException("The jobs of the GitHub credentials could not be scheduled", e);
        }
    }
}
