package io.reviewloop.notification;

import io.reviewloop.platform.LoopLinks;
import jakarta.mail.internet.InternetAddress;
import java.net.URI;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.context.event.ApplicationReadyEvent;
import org.springframework.context.event.EventListener;
import org.springframework.mail.javamail.JavaMailSender;
import org.springframework.stereotype.Component;
import tools.jackson.databind.json.JsonMapper;

/** The configured channels, by name. Each delivery stores its channel's name, so the names must not change. */
@Component
class NotificationDestinations {
    private static final Logger log = LoggerFactory.getLogger(NotificationDestinations.class);

    /** The channel receives a notification if any of the filters accepts it. */
    record Destination(NotificationChannel channel, List<NotificationFilter> filters) {}

    private final Map<String, Destination> byName = new LinkedHashMap<>();
    private final Map<List<String>, String> namesByTarget = new HashMap<>();
    private final String sender;
    private final ObjectProvider<JavaMailSender> mail;
    private final NotificationRenderer renderer;
    private final Clock clock;

    NotificationDestinations(
            NotifySettings settings, ObjectProvider<JavaMailSender> mail, LoopLinks links, Clock clock) {
        this.sender = settings.email().from();
        this.mail = mail;
        this.renderer = new NotificationRenderer(links.base());
        this.clock = clock;
        addRoute("", settings.catchAllRoute());
        new TreeMap<>(settings.routes()).forEach((name, route) -> addRoute(":" + name, route));
    }

    Map<String, Destination> byName() {
        return byName;
    }

    @EventListener(ApplicationReadyEvent.class)
    void logChannels() {
        if (byName.isEmpty()) {
            log.info(
                    "No notifications are sent: no channel is set. Set reviewloop.notify.slack.url, .teams.url, .email.to or .webhook.url.");
        } else {
            log.info("Notifications go to {}.", String.join(", ", byName.keySet()));
        }
    }

    private void addRoute(String suffix, NotifySettings.Route route) {
        if (route.webhook().isSet()) {
            String url = route.webhook().url().strip();
            String secret = route.webhook().secret();
            add("webhook" + suffix, List.of("webhook", url, secret), new WebhookChannel(endpoint(url), secret), route);
        }
        if (route.slack().isSet()) {
            String url = route.slack().url().strip();
            add("slack" + suffix, List.of("slack", url), chat(url, SlackPayload::of), route);
        }
        if (route.teams().isSet()) {
            String url = route.teams().url().strip();
            add("teams" + suffix, List.of("teams", url), chat(url, TeamsPayload::of), route);
        }
        for (String recipient : route.email().to()) {
            InternetAddress from = MailAddressParser.parse(sender).orElseThrow();
            InternetAddress to = MailAddressParser.parse(recipient).orElseThrow();
            String name = "email:" + to.getAddress().toLowerCase(Locale.ROOT);
            add(name, List.of(name), new EmailChannel(mail.getObject(), from, to, renderer), route);
        }
    }

    /** Routes with the same target share one channel, so the target gets one message even if several routes match. */
    private void add(String name, List<String> target, NotificationChannel channel, NotifySettings.Route route) {
        String sharedName = namesByTarget.computeIfAbsent(target, key -> name);
        byName.computeIfAbsent(sharedName, key -> new Destination(channel, new ArrayList<>()))
                .filters()
                .add(route.filter());
    }

    private NotificationChannel chat(String url, Function<NotificationMessage, Object> payload) {
        NotificationHttpEndpoint endpoint = endpoint(url);
        return json -> endpoint.post(
                JsonMapper.shared().writeValueAsBytes(payload.apply(renderer.renderMessage(json))), Map.of());
    }

    private NotificationHttpEndpoint endpoint(String url) {
        return new NotificationHttpEndpoint(URI.create(url), clock);
    }
}
