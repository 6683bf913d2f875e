package io.reviewloop.notification;

import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.platform.LoopLinks;
import java.time.Clock;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.mail.javamail.JavaMailSender;
import org.springframework.scheduling.annotation.SchedulingConfigurer;

/** Connects the outbox to the notification channels, and logs which channels are configured. */
@Configuration(proxyBeanMethods = false)
class NotificationConfiguration {
    private static final Logger log = LoggerFactory.getLogger(NotificationConfiguration.class);
    private static final Duration OUTBOX_POLL_INTERVAL = Duration.ofMillis(250);

    @Bean
    NotificationDestinations destinations(
            NotifySettings settings, ObjectProvider<JavaMailSender> mail, LoopLinks links, Clock clock) {
        return new NotificationDestinations(settings, mail::getObject, new NotificationRenderer(links.base()), clock);
    }

    @Bean
    OutboxStore.Channels outboxChannels(NotificationDestinations destinations) {
        return new OutboxStore.Channels(destinations.audiences());
    }

    @Bean
    NotificationDispatcher notificationDispatcher(
            NotificationDestinations destinations, OutboxStore outbox, LoopPolicy.Limits limits, Clock clock) {
        return new NotificationDispatcher(destinations.channels(), outbox, limits.backoff(), clock);
    }

    @Bean
    ApplicationListener<ApplicationReadyEvent> announceChannels(NotificationDestinations destinations) {
        return ready -> {
            if (destinations.channels().isEmpty()) {
                log.info(
                        "No notifications are sent: no channel is set. Set reviewloop.notify.slack.url, .teams.url, .email.to or .webhook.url.");
            } else {
                log.info(
                        "Notifications go to {}.",
                        String.join(", ", destinations.channels().keySet()));
            }
        };
    }

    @Bean
    SchedulingConfigurer outboxPoll(NotificationDispatcher notificationDispatcher) {
        return tasks -> tasks.addFixedDelayTask(notificationDispatcher::dispatch, OUTBOX_POLL_INTERVAL);
    }
}
