package io.reviewloop.github.ratelimit;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.TestClock;
import java.time.Duration;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.http.HttpHeaders;

class RateLimitTrackerTest {
    private final TestClock clock = new TestClock();
    private final RateLimitTracker rateLimit = new RateLimitTracker("token", new InMemoryRateLimitStore(), clock);

    /** Makes a successful read before the rate-limited write, as a pass does. */
    private long minutesBlockedAfterAWrite() {
        rateLimit.requireNotLimited();
        rateLimit.recordResponse(new HttpHeaders());
        Duration hold = Duration.between(
                clock.instant(),
                rateLimit.recordLimit(new HttpHeaders()).until().orElseThrow());
        clock.advance(hold);
        return hold.toMinutes();
    }

    @Test
    void waitsDoubleWhileASecondaryLimitLastsAndResetAfterAQuietPeriod() {
        assertThat(Stream.generate(this::minutesBlockedAfterAWrite).limit(4)).containsExactly(1L, 2L, 4L, 8L);

        clock.advance(Duration.ofMinutes(6));

        assertThat(minutesBlockedAfterAWrite()).isOne();
    }
}
