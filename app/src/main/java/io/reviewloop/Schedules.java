package io.reviewloop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.config.Settings;
import io.reviewloop.host.DataFolder;
import io.reviewloop.ledger.Outbox;
import io.reviewloop.loop.ProbeJob;
import io.reviewloop.model.Audience;
import io.reviewloop.model.Policy;
import io.reviewloop.notify.Channel;
import io.reviewloop.notify.Courier;
import io.reviewloop.notify.WebhookChannel;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Properties;
import java.util.stream.Collectors;
import org.quartz.JobBuilder;
import org.quartz.JobDetail;
import org.quartz.SimpleScheduleBuilder;
import org.quartz.Trigger;
import org.quartz.TriggerBuilder;
import org.springframework.boot.quartz.autoconfigure.QuartzProperties;
import org.springframework.boot.quartz.autoconfigure.SchedulerFactoryBeanCustomizer;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** What runs by itself: the probe, once in the cluster, and on each node a courier for every channel. */
@Configuration(proxyBeanMethods = false)
class Schedules {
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
                .withSchedule(SimpleScheduleBuilder.simpleSchedule()
                        .withIntervalInMilliseconds(settings.poll().interval().toMillis())
                        .repeatForever()
                        .withMisfireHandlingInstructionNextWithRemainingCount())
                .build();
    }

    record ConfiguredChannels(List<Channel> all) {}

    @Bean
    ConfiguredChannels channels(Settings settings) {
        Settings.Webhook webhook = settings.notifications().webhook();
        return new ConfiguredChannels(
                webhook.isSet()
                        ? List.of(new WebhookChannel(
                                URI.create(requireNonNull(webhook.url()).strip()), requireNonNull(webhook.secret())))
                        : List.of());
    }

    @Bean
    Outbox.Channels channelNames(ConfiguredChannels channels) {
        return new Outbox.Channels(channels.all().stream()
                .collect(Collectors.toMap(Channel::name, channel -> List.of(Audience.EVERYTHING))));
    }

    @Bean
    SchedulingConfigurer couriers(ConfiguredChannels channels, Outbox outbox, Policy.Limits limits, Clock clock) {
        return tasks -> channels.all()
                .forEach(channel -> tasks.addFixedDelayTask(
                        new Courier(channel, outbox, limits.backoff(), clock)::deliverDue, OUTBOX_POLL));
    }
}
