package io.reviewloop.loop.runtime;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.LoopSettings;
import io.reviewloop.platform.DataFolder;
import io.reviewloop.platform.FairLimiter;
import io.reviewloop.platform.FairShare;
import io.reviewloop.platform.database.DatabaseOutage;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.WorkerSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Properties;
import java.util.concurrent.atomic.AtomicReference;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.boot.quartz.autoconfigure.QuartzProperties;
import org.springframework.boot.quartz.autoconfigure.SchedulerFactoryBeanCustomizer;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;

/** Sets up Quartz, Spring's task scheduler and the limits on threads, and schedules the cluster's polling. */
@Configuration(proxyBeanMethods = false)
class ScheduleConfiguration {
    private static final Logger log = LoggerFactory.getLogger(ScheduleConfiguration.class);
    private static final Duration OUTAGE_LOG_INTERVAL = Duration.ofMinutes(1);

    @Bean
    SchedulerFactoryBeanCustomizer stableNodeId(QuartzProperties quartz, DataFolder folder) {
        return scheduler -> {
            var properties = new Properties();
            properties.put("org.quartz.scheduler.instanceId", folder.nodeId());
            properties.putAll(quartz.getProperties());
            scheduler.setQuartzProperties(properties);
        };
    }

    /** Logs a database outage once a minute, because the timers would otherwise flood the log with stack traces. */
    @Bean
    ThreadPoolTaskSchedulerCustomizer outageErrorHandler(Clock clock) {
        var lastLogged = new AtomicReference<>(Instant.MIN);
        return scheduler -> scheduler.setErrorHandler(failure -> {
            if (!DatabaseOutage.isCauseOf(failure)) {
                log.error("A scheduled task failed, and will be run again", failure);
            } else if (requireNonNull(lastLogged.get())
                    .plus(OUTAGE_LOG_INTERVAL)
                    .isBefore(clock.instant())) {
                lastLogged.set(clock.instant());
                Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
                log.warn("{} {}", DatabaseOutage.MESSAGE, TextFormat.oneLine("(" + cause + ")"));
            }
        });
    }

    /** Keeps a repository or a credential from taking all of a node's threads while its passes hang. */
    @Bean
    FairLimiter passThreads(
            @Value("${spring.quartz.properties.org.quartz.threadPool.threadCount}") int threads,
            PassScheduler passScheduler,
            Clock clock) {
        return new FairLimiter(new FairShare(threads, threads), clock, passScheduler::wakeSoon);
    }

    /** Limits the fixers on this node, so that a loop with many findings cannot starve another. */
    @Bean
    FairLimiter fixerSlots(WorkerSettings settings, Clock clock) {
        return new FairLimiter(new FairShare(settings.fixers(), 0), clock, waiter -> {});
    }

    @Bean
    JobDetail probeJob() {
        return JobBuilder.newJob(PollingSetupJob.class)
                .withIdentity("probe")
                .storeDurably()
                .build();
    }

    @Bean
    Trigger probeTrigger(JobDetail probeJob, LoopSettings.Poll poll) {
        return TriggerBuilder.newTrigger()
                .forJob(probeJob)
                .withIdentity("probe")
                // Run it before any queued passes.
                .withPriority(Trigger.DEFAULT_PRIORITY + 1)
                .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(poll.interval().toMillis())
                        .repeatForever()
                        .withMisfireHandlingInstructionNextWithRemainingCount())
                .build();
    }
}
