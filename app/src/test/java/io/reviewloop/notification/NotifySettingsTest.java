package io.reviewloop.notification;

import static io.reviewloop.startup.SettingsTest.read;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.startup.Settings;
import java.io.IOException;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class NotifySettingsTest {
    @Test
    void aRouteTakesItsSecretFromTheEnvironment() throws IOException {
        Settings settings = read(
                "reviewloop.notify.routes.pay.repositories[0]=acme/pay-*",
                "REVIEWLOOP_NOTIFY_ROUTES_PAY_AUTHORS_0=dev",
                "REVIEWLOOP_NOTIFY_ROUTES_PAY_SLACK_URL=https://chat.invalid/s3cret");

        assertThat(settings.notifications().routes()).containsOnlyKeys("pay");
        NotifySettings.Route route = settings.notifications().routes().get("pay");
        assertThat(route.filter()).isEqualTo(new NotificationFilter(List.of("acme/pay-*"), List.of("dev"), List.of()));
        assertThat(route.slack().url()).endsWith("s3cret");
        assertThat(settings.toString()).doesNotContain("s3cret");
    }

    @ParameterizedTest
    @CsvSource({
        "Acme/Pay-API, Dev, loop.blocked, true",
        "acme/a.js, dependabot, loop.blocked, true",
        "acme/axjs, dev, loop.blocked, false",
        "notacme/pay-api, dev, loop.blocked, false",
        "acme/pay-api, anna, loop.blocked, false",
        "acme/pay-api, dev, loop.converged, false"
    })
    void aRouteMatchesOnlyWhenAllOfItsConditionsHold(String repository, String author, String type, boolean wanted) {
        var filter = new NotificationFilter(
                List.of("acme/pay-*", "acme/a.js"), List.of("@dev", "dependabot[bot]"), List.of("loop.blocked"));

        assertThat(filter.accepts(repository, author, type)).isEqualTo(wanted);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            slack.url=chat.invalid/s3cret                        | notify.slack.url is not a web address
            slack=https://chat.invalid/s3cret                    | Did you mean reviewloop.notify.slack.url?
            teams.url=http://chat.invalid/s3cret                 | notify.teams.url uses plain http
            email.to=a@b.invalid                                 | notify.email.from is not set
            email.to=a@b.invalid email.from=c@b.invalid          | spring.mail.host is not set
            email.to=a@b.invalid;c@b.invalid                     | notify.email.to[0] is not valid
            email.to=a@b.invalid,dev                             | notify.email.to[1] is not valid
            routes[0].slack.url=https://chat.invalid/s3cret      | Each route needs a name
            routes.pay=https://chat.invalid/s3cret               | notify.routes.pay is not a setting
            routes.pay-team.author[0]=dev                        | Did you mean reviewloop.notify.routes.pay-team.authors?
            routes.pay.authors=dev                               | notify.routes.pay has no channel
            routes.pay.slack.url=                                | notify.routes.pay has no channel
            routes.pay.authors=                                  | notify.routes.pay.authors is empty
            routes.pay.authors=dev@b.invalid                     | notify.routes.pay.authors[0] is not valid
            routes.pay.authors[1]=dev                            | notify.routes.pay.authors
            routes.pay.repositories=https://chat.invalid/s3cret  | must be owner/name
            routes.pay.types=converged                           | must be one of loop.converged,
            routes.pay.webhook.url=https://chat.invalid/s3cret   | notify.routes.pay.webhook.secret is not set
            """)
    void aBadSettingIsNamedAndNoUrlIsQuoted(String settings, String message) {
        String[] given =
                Stream.of(settings.split(" ")).map("reviewloop.notify."::concat).toArray(String[]::new);

        assertThatThrownBy(() -> read(given))
                .isInstanceOf(Problem.class)
                .hasMessageContaining(message)
                .hasMessageNotContaining("s3cret");
    }
}
