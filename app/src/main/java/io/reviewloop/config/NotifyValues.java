package io.reviewloop.config;

import static io.reviewloop.config.SettingValues.httpUrl;
import static io.reviewloop.config.SettingValues.isPrivate;
import static io.reviewloop.config.SettingValues.require;

import io.reviewloop.model.Notification;
import io.reviewloop.model.Problem;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** The checks on channels and routes. A wrong value is named by its place, since it may be a URL that was misplaced. */
final class NotifyValues {
    private static final List<String> TYPES = Stream.of(Notification.Type.values())
            .map(Notification.Type::wireName)
            .toList();

    private NotifyValues() {}

    static void check(NotifySettings notify, String mailHost) {
        channels("notify", notify.everything());
        notify.routes().forEach((name, route) -> route("notify.routes." + name, route));
        if (notify.sendsMail()) {
            require(
                    MailAddresses.parse(notify.email().from()).isPresent(),
                    "notify.email.from",
                    "is not set to a mail address. Give the sender's, such as reviewloop@example.com.");
            if (mailHost.isBlank()) {
                throw Problem.invalid(
                        "spring.mail.host is not set, but notifications are to go by e-mail. Name the SMTP server.");
            }
        }
    }

    private static void route(String prefix, NotifySettings.Route route) {
        condition(
                prefix + ".repositories",
                route.repositories(),
                item -> item.matches("\\*|[\\w*-]+/[\\w.*-]+"),
                "owner/name, where * stands for any text, as in acme/*");
        condition(
                prefix + ".authors", route.authors(), item -> item.matches("@?\\w[\\w-]*(\\[bot])?"), "a GitHub login");
        condition(prefix + ".types", route.types(), TYPES::contains, "one of " + String.join(", ", TYPES));
        require(route.hasChannel(), prefix, "has no channel. Set its slack.url, teams.url, email.to or webhook.url.");
        channels(prefix, route);
    }

    private static void condition(String setting, @Nullable List<String> items, Predicate<String> valid, String form) {
        if (items != null) {
            // Otherwise a list that was emptied by mistake would send a team everybody's news.
            require(!items.isEmpty(), setting, "is empty. List what the route is for, or remove this to match all.");
            each(setting, items, valid, form);
        }
    }

    private static void channels(String prefix, NotifySettings.Route route) {
        if (route.webhook().isSet()) {
            httpUrl(prefix + ".webhook.url", route.webhook().url());
            require(
                    !route.webhook().secret().isBlank(),
                    prefix + ".webhook.secret",
                    "is not set. Notifications are signed, so give a secret that the receiver knows too.");
        }
        chat(prefix + ".slack.url", route.slack());
        chat(prefix + ".teams.url", route.teams());
        each(
                prefix + ".email.to",
                route.email().to(),
                item -> MailAddresses.parse(item).isPresent(),
                "one mail address, such as dev@example.com");
    }

    private static void chat(String setting, NotifySettings.Chat chat) {
        require(
                !chat.isSet() || isPrivate(httpUrl(setting, chat.url())),
                setting,
                "uses plain http, which would expose it. Use https; http is for loopback only.");
    }

    private static void each(String setting, List<String> items, Predicate<String> valid, String form) {
        for (int i = 0; i < items.size(); i++) {
            require(
                    valid.test(items.get(i).strip()),
                    "%s[%d]".formatted(setting, i),
                    "is not valid. Each item must be %s.".formatted(form));
        }
    }
}
