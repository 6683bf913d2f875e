package io.reviewloop.enrolment;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.rules.Given;
import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class EnrolmentRateLimiterTest {
    /**
     * Simulates ten hours of polling every 15 s, with 5,000 points an hour. Enrolment's share is 2,500 points, plus a
     * burst credit of 63.
     */
    @ParameterizedTest
    @CsvSource({"0, 2400", "1, 100", "50, 100"})
    void enrolmentStaysWithinItsQuotaAndKeepsSearchingUnderAnyLoad(int batchesPerInterval, int leastSearches) {
        var pace = new EnrolmentRateLimiter(Instant.EPOCH);
        Instant lastSearch = Instant.EPOCH;
        int searches = 0;
        int reads = 0;
        for (int interval = 0; interval < 2400; interval++) {
            Instant now = Given.NOON.plusSeconds(15L * interval);
            if (pace.maySearch(lastSearch, now)) {
                pace = pace.after(1, 5000, now);
                lastSearch = now;
                searches++;
            }
            for (int batch = 0; batch < batchesPerInterval && pace.mayRead(now); batch++) {
                pace = pace.after(1, 5000, now);
                reads++;
            }
        }

        assertThat(searches + reads).isBetween(2400, 2500 + 64);
        assertThat(searches).isGreaterThanOrEqualTo(leastSearches);
    }
}
