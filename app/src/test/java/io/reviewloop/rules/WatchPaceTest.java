package io.reviewloop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WatchPaceTest {
    /** Ten hours of sweeps, 15 s apart, on 5,000 points an hour. The share of that is 2,500 points, and the credit 63. */
    @ParameterizedTest
    @CsvSource({"0, 2400", "1, 100", "50, 100"})
    void howeverMuchThereIsToReadTheShareHoldsAndSearchesGoOn(int batchesEachSweep, int leastSearches) {
        var pace = new WatchPace(Instant.EPOCH);
        Instant lastSearch = Instant.EPOCH;
        int searches = 0;
        int reads = 0;
        for (int sweep = 0; sweep < 2400; sweep++) {
            Instant now = Given.NOON.plusSeconds(15L * sweep);
            if (pace.maySearch(lastSearch, now)) {
                pace = pace.after(1, 5000, now);
                lastSearch = now;
                searches++;
            }
            for (int batch = 0; batch < batchesEachSweep && pace.mayRead(now); batch++) {
                pace = pace.after(1, 5000, now);
                reads++;
            }
        }

        assertThat(searches + reads).isBetween(2400, 2500 + 64);
        assertThat(searches).isGreaterThanOrEqualTo(leastSearches);
    }
}
