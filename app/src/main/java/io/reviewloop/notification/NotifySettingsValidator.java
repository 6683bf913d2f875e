package io.reviewloop.notification;

import static io.reviewloop.platform.settings.SettingChecks.isHttpsOrLoopback;
import static io.reviewloop.platform.settings.SettingChecks.require;
import static io.reviewloop.platform.settings.SettingChecks.requireHttpUrl;

import io.reviewloop.loop.Notification;
import io.reviewloop.platform.Problem;
import java.util.List;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Validates channels and routes. An error never quotes a value, which may be a misplaced secret URL. */
public final class NotifySettingsValidator {
    private static final List<String> TYPES = Stream.of(Notification.Type.values())
            .map(Notification.Type::wireName)
            .toList();

    private NotifySettingsValidator() {}

    public static void check(NotifySettings notify, String mailHost) {
        checkChannels("notify", notify.catchAllRoute());
        notify.routes().forEach((name, route) -> route("notify.routes." + name, route));
        if (notify.sendsMail()) {
            require(
                    MailAddressParser.parse(notify.email().from()).isPresent(),
                    "notify.email.from",
                    "is not set to a mail address. Give the sender's, such as reviewloop@example.com.");
            if (mailHost.isBlank()) {
                throw Problem.invalid(
                        "spring.mail.host is not set, but notifications are to go by e-mail. Name the SMTP server.");
            }
        }
    }

    private static void route(String prefix, NotifySettings.Route route) {
        String form = "owner/name, where * stands for any text, as in acme/*";
        checkCondition(
                prefix + ".repositories", route.repositories(), item -> item.matches("\\*|[\\w*-]+/[\\w.*-]+"), form);
        checkCondition(
                prefix + ".authors", route.authors(), item -> item.matches("@?\\w[\\w-]*(\\[bot])?"), "a GitHub login");
        checkCondition(prefix + ".types", route.types(), TYPES::contains, "one of " + String.join(", ", TYPES));
        require(route.hasChannel(), prefix, "has no channel. Set its slack.url, teams.url, email.to or webhook.url.");
        checkChannels(prefix, route);
    }

    private static void checkCondition(
            String setting, @Nullable List<String> items, Predicate<String> valid, String expectedForm) {
        if (items != null) {
            // Otherwise a list that was emptied by mistake would send a team every other team's notifications.
            require(!items.isEmpty(), setting, "is empty. List what the route is for, or remove this to match all.");
            checkEach(setting, items, valid, expectedForm);
        }
    }

    private static void checkChannels(String prefix, NotifySettings.Route route) {
        if (route.webhook().isSet()) {
            requireHttpUrl(prefix + ".webhook.url", route.webhook().url());
            require(
                    !route.webhook().secret().isBlank(),
                    prefix + ".webhook.secret",
                    "is not set. Notifications are signed, so give a secret that the receiver knows too.");
        }
        chat(prefix + ".slack.url", route.slack());
        chat(prefix + ".teams.url", route.teams());
        Predicate<String> isAddress = item -> MailAddressParser.parse(item).isPresent();
        checkEach(prefix + ".email.to", route.email().to(), isAddress, "one mail address, such as dev@example.com");
    }

    private static void chat(String setting, NotifySettings.Chat chat) {
        require(
                !chat.isSet() || isHttpsOrLoopback(requireHttpUrl(setting, chat.url())),
                setting,
                "uses plain http, which would expose it. Use https; http is for loopback only.");
    }

    private static void checkEach(String setting, List<String> items, Predicate<String> valid, String expectedForm) {
        for (int i = 0; i < items.size(); i++) {
            String problem = "is not valid. Each item must be %s.".formatted(expectedForm);
            require(valid.test(items.get(i).strip()), "%s[%d]".formatted(setting, i), problem);
        }
    }
}
