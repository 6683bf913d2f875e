package io.reviewloop.notification;

import static java.util.Objects.requireNonNullElse;

import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.DefaultValue;

/** The {@code reviewloop.notify.*} settings. Top-level channels get everything, and a route's get what matches it. */
public record NotifySettings(
        @DefaultValue Webhook webhook,
        @DefaultValue Chat slack,
        @DefaultValue Chat teams,
        @DefaultValue Email email,
        @DefaultValue Map<String, Route> routes) {

    public record Webhook(
            @DefaultValue("") String url, @DefaultValue("") String secret) {
        public boolean isSet() {
            return !url.isBlank();
        }

        @Override
        public String toString() {
            return isSet() ? "set" : "unset";
        }
    }

    public record Chat(@DefaultValue("") String url) {
        public boolean isSet() {
            return !url.isBlank();
        }

        @Override
        public String toString() {
            return isSet() ? "set" : "unset";
        }
    }

    public record Email(
            @DefaultValue List<String> to, @DefaultValue("") String from) {}

    public record Recipients(@DefaultValue List<String> to) {}

    /** A condition that is omitted is null, to distinguish it from one that is set but empty. */
    public record Route(
            @Nullable List<String> repositories,
            @Nullable List<String> authors,
            @Nullable List<String> types,
            @DefaultValue Webhook webhook,
            @DefaultValue Chat slack,
            @DefaultValue Chat teams,
            @DefaultValue Recipients email) {
        public NotificationFilter filter() {
            return new NotificationFilter(
                    requireNonNullElse(repositories, List.of()),
                    requireNonNullElse(authors, List.of()),
                    requireNonNullElse(types, List.of()));
        }

        boolean hasChannel() {
            return webhook.isSet()
                    || slack.isSet()
                    || teams.isSet()
                    || !email.to().isEmpty();
        }
    }

    public Route catchAllRoute() {
        return new Route(null, null, null, webhook, slack, teams, new Recipients(email.to()));
    }

    boolean sendsMail() {
        return !email.to().isEmpty()
                || routes.values().stream()
                        .anyMatch(route -> !route.email().to().isEmpty());
    }
}
