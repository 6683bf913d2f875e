package io.reviewloop;

import io.reviewloop.config.MailAddresses;
import io.reviewloop.config.NotifySettings;
import io.reviewloop.model.Audience;
import io.reviewloop.notify.Channel;
import io.reviewloop.notify.EmailChannel;
import io.reviewloop.notify.Endpoint;
import io.reviewloop.notify.Messages;
import io.reviewloop.notify.SlackChannel;
import io.reviewloop.notify.TeamsChannel;
import io.reviewloop.notify.WebhookChannel;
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

/** The channels that the settings describe, by name. A name is stored with each delivery, so its form must not change. */
final class Destinations {
    private final Map<String, Channel> channels = new LinkedHashMap<>();
    private final Map<String, List<Audience>> audiences = new LinkedHashMap<>();
    private final Map<List<String>, String> namesByTarget = new HashMap<>();

    private final String sender;
    private final Supplier<JavaMailSender> mail;
    private final Messages messages;
    private final Clock clock;

    Destinations(NotifySettings settings, Supplier<JavaMailSender> mail, Messages messages, Clock clock) {
        this.sender = settings.email().from();
        this.mail = mail;
        this.messages = messages;
        this.clock = clock;
        addRoute("", settings.everything());
        new TreeMap<>(settings.routes()).forEach((name, route) -> addRoute(":" + name, route));
    }

    Map<String, Channel> channels() {
        return channels;
    }

    Map<String, List<Audience>> audiences() {
        return audiences;
    }

    private void addRoute(String suffix, NotifySettings.Route route) {
        Audience audience = route.audience();
        if (route.webhook().isSet()) {
            String url = route.webhook().url().strip();
            String secret = route.webhook().secret();
            add("webhook" + suffix, List.of("webhook", url, secret), new WebhookChannel(at(url), secret), audience);
        }
        if (route.slack().isSet()) {
            String url = route.slack().url().strip();
            add("slack" + suffix, List.of("slack", url), new SlackChannel(at(url), messages), audience);
        }
        if (route.teams().isSet()) {
            String url = route.teams().url().strip();
            add("teams" + suffix, List.of("teams", url), new TeamsChannel(at(url), messages), audience);
        }
        for (String recipient : route.email().to()) {
            InternetAddress from = MailAddresses.parse(sender).orElseThrow();
            InternetAddress to = MailAddresses.parse(recipient).orElseThrow();
            String name = "email:" + to.getAddress().toLowerCase(Locale.ROOT);
            add(name, List.of(name), new EmailChannel(mail.get(), from, to, messages), audience);
        }
    }

    /** Routes with the same target share one channel, so that it gets one message however many of them match. */
    private void add(String name, List<String> target, Channel channel, Audience audience) {
        String first = namesByTarget.computeIfAbsent(target, key -> name);
        channels.putIfAbsent(first, channel);
        audiences.computeIfAbsent(first, key -> new ArrayList<>()).add(audience);
    }

    private Endpoint at(String url) {
        return new Endpoint(URI.create(url), clock);
    }
}
