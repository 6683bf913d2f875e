package io.reviewloop;

import io.reviewloop.config.Settings;
import io.reviewloop.ledger.Outbox;
import io.reviewloop.model.Links;
import io.reviewloop.model.Policy;
import io.reviewloop.notify.Couriers;
import io.reviewloop.notify.Messages;
import java.time.Clock;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.mail.javamail.JavaMailSender;

/** Joins the outbox to the channels, and tells the operator which there are. */
@Configuration(proxyBeanMethods = false)
class NotifyWiring {
    private static final Logger log = LoggerFactory.getLogger(NotifyWiring.class);

    @Bean
    Destinations destinations(Settings settings, ObjectProvider<JavaMailSender> mail, Links links, Clock clock) {
        return new Destinations(settings.notifications(), mail::getObject, new Messages(links.base()), clock);
    }

    @Bean
    Outbox.Channels outboxChannels(Destinations destinations) {
        return new Outbox.Channels(destinations.audiences());
    }

    @Bean
    Couriers couriers(Destinations destinations, Outbox outbox, Policy.Limits limits, Clock clock) {
        return new Couriers(destinations.channels(), outbox, limits.backoff(), clock);
    }

    @Bean
    ApplicationListener<ApplicationReadyEvent> announceChannels(Destinations destinations) {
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
}
