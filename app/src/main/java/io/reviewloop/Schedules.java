package io.reviewloop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.config.Settings;
import io.reviewloop.host.DataFolder;
import io.reviewloop.ledger.DatabaseOutage;
import io.reviewloop.loop.ProbeJob;
import io.reviewloop.model.Prose;
import io.reviewloop.notify.Couriers;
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
import org.springframework.boot.quartz.autoconfigure.QuartzProperties;
import org.springframework.boot.quartz.autoconfigure.SchedulerFactoryBeanCustomizer;
import org.springframework.boot.task.ThreadPoolTaskSchedulerCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** What runs by itself: the probe, once in the cluster, and on each node a look into the outbox. */
@Configuration(proxyBeanMethods = false)
class Schedules {
    private static final Logger log = LoggerFactory.getLogger(Schedules.class);
    private static final Duration SAY_AGAIN = Duration.ofMinutes(1);
    private static final Duration OUTBOX_POLL = Duration.ofMillis(250);

    @Bean
    SchedulerFactoryBeanCustomizer stableNodeId(QuartzProperties quartz, DataFolder folder) {
        return scheduler -> {
            var properties = new Properties();
            properties.put("org.quartz.scheduler.instanceId", folder.nodeId());
            properties.putAll(quartz.getProperties());
            scheduler.setQuartzProperties(properties);
        };
    }

    /** The timers come round four times a second, which during an outage would bury the log in stack traces. */
    @Bean
    ThreadPoolTaskSchedulerCustomizer oneLineForAnOutage(Clock clock) {
        var lastSaid = new AtomicReference<>(Instant.MIN);
        return scheduler -> scheduler.setErrorHandler(failure -> {
            if (!DatabaseOutage.explains(failure)) {
                log.error("A scheduled task failed, and will be run again", failure);
            } else if (requireNonNull(lastSaid.get()).plus(SAY_AGAIN).isBefore(clock.instant())) {
                lastSaid.set(clock.instant());
                log.warn(
                        "{} {}",
                        DatabaseOutage.MESSAGE,
                        Prose.oneLine("(" + NestedExceptionUtils.getMostSpecificCause(failure) + ")"));
            }
        });
    }

    @Bean
    JobDetail probeJob() {
        return JobBuilder.newJob(ProbeJob.class)
                .withIdentity("probe")
                .storeDurably()
                .build();
    }

    @Bean
    Trigger probeTrigger(JobDetail probeJob, Settings settings) {
        return TriggerBuilder.newTrigger()
                .forJob(probeJob)
                .withIdentity("probe")
                // Ahead of a queue of passes.
                .withPriority(Trigger.DEFAULT_PRIORITY + 1)
                .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(settings.poll().interval().toMillis())
                        .repeatForever()
                        .withMisfireHandlingInstructionNextWithRemainingCount())
                .build();
    }

    @Bean
    SchedulingConfigurer outboxPoll(Couriers couriers) {
        return tasks -> tasks.addFixedDelayTask(couriers::dispatch, OUTBOX_POLL);
    }
}
