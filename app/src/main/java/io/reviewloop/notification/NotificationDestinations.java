package io.reviewloop.notification;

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
import java.util.function.Supplier;
import org.springframework.mail.javamail.JavaMailSender;

/**
 * The configured notification channels, by name. Each delivery stores its channel's name, so the format of the names
 * must not change.
 */
final class NotificationDestinations {
    private final Map<String, NotificationChannel> channels = new LinkedHashMap<>();
    private final Map<String, List<NotificationFilter>> audiences = new LinkedHashMap<>();
    private final Map<List<String>, String> namesByTarget = new HashMap<>();

    private final String sender;
    private final Supplier<JavaMailSender> mail;
    private final NotificationRenderer notificationRenderer;
    private final Clock clock;

    NotificationDestinations(
            NotifySettings settings,
            Supplier<JavaMailSender> mail,
            NotificationRenderer notificationRenderer,
            Clock clock) {
        this.sender = settings.email().from();
        this.mail = mail;
        this.notificationRenderer = notificationRenderer;
        this.clock = clock;
        addRoute("", settings.catchAllRoute());
        new TreeMap<>(settings.routes()).forEach((name, route) -> addRoute(":" + name, route));
    }

    Map<String, NotificationChannel> channels() {
        return channels;
    }

    Map<String, List<NotificationFilter>> audiences() {
        return audiences;
    }

    private void addRoute(String suffix, NotifySettings.Route route) {
        NotificationFilter audience = route.audience();
        if (route.webhook().isSet()) {
            String url = route.webhook().url().strip();
            String secret = route.webhook().secret();
            addChannel(
                    "webhook" + suffix,
                    List.of("webhook", url, secret),
                    new WebhookChannel(endpointFor(url), secret),
                    audience);
        }
        if (route.slack().isSet()) {
            String url = route.slack().url().strip();
            addChannel(
                    "slack" + suffix,
                    List.of("slack", url),
                    new SlackChannel(endpointFor(url), notificationRenderer),
                    audience);
        }
        if (route.teams().isSet()) {
            String url = route.teams().url().strip();
            addChannel(
                    "teams" + suffix,
                    List.of("teams", url),
                    new TeamsChannel(endpointFor(url), notificationRenderer),
                    audience);
        }
        for (String recipient : route.email().to()) {
            InternetAddress from = MailAddressParser.parse(sender).orElseThrow();
            InternetAddress to = MailAddressParser.parse(recipient).orElseThrow();
            String name = "email:" + to.getAddress().toLowerCase(Locale.ROOT);
            addChannel(name, List.of(name), new EmailChannel(mail.get(), from, to, notificationRenderer), audience);
        }
    }

    /** Routes with the same target share one channel, so the target gets one message even if several routes match. */
    private void addChannel(
            String name, List<String> target, NotificationChannel channel, NotificationFilter audience) {
        String sharedName = namesByTarget.computeIfAbsent(target, key -> name);
        channels.putIfAbsent(sharedName, channel);
        audiences.computeIfAbsent(sharedName, key -> new ArrayList<>()).add(audience);
    }

    private NotificationHttpEndpoint endpointFor(String url) {
        return new NotificationHttpEndpoint(URI.create(url), clock);
    }
}
