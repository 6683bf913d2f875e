package io.reviewloop.ui.webhook;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import java.time.Instant;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WebhookThrottleTest {
    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    @ParameterizedTest
    @CsvSource({
        "a single webhook is served at once, 0, 0",
        "so are webhooks that are far apart, 0 10 20 30 40, 0 10 20 30 40",
        "a burst shares one later look, 0 1 2 3 4 9, 0 1 2 10 10 10",
        "a lasting storm gets one look for each that is earned, 0 0 0 1 11 12 21, 0 0 0 10 20 20 30",
        "a quiet time ends the delay, 0 0 0 1 60 60 60 60, 0 0 0 10 60 60 60 70"
    })
    void aBurstOfWebhooksIsThrottledToOnePassEveryTenSeconds(String description, String webhooks, String passes) {
        var pace = new WebhookThrottle();

        assertThat(times(webhooks).map(at -> pace.schedulePass(1, at, Duration.ofSeconds(10))))
                .as(description)
                .containsExactlyElementsOf(times(passes).toList());
    }

    private static Stream<Instant> times(String seconds) {
        return Stream.of(seconds.split(" ")).map(each -> START.plusSeconds(Long.parseLong(each)));
    }
}
