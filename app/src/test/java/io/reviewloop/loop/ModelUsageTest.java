package io.reviewloop.loop;

import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ModelUsageTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            3 | 0 | 12000 | 0     | 0.04  | 3 runs, 12,000 tokens, $0.04.
            1 | 0 | 900   | 0     | 0.002 | 1 run, 900 tokens, $0.0020.
            1 | 0 | 900   | 0     | 0     | 1 run, 900 tokens, $0.00.
            3 | 0 | 12000 | 12000 |       | 3 runs, 12,000 tokens. No price is known for these tokens.
            3 | 0 | 12000 | 2000  | 1     | 3 runs, 12,000 tokens, $1.00. No price is known for 2,000 of these tokens.
            2 | 2 | 0     | 0     |       | 2 runs. No usage was reported, so the cost is unknown.
            2 | 1 | 0     | 0     | 1     | 2 runs, $1.00. That leaves out the cost of 1 run with no reported usage.
            """)
    void anUnknownCostIsNeverShownAsZero(
            long runs, long unreported, long tokens, long unpriced, Double dollars, String text) {
        assertThat(new ModelUsage(runs, unreported, tokens, 0, 0, unpriced, dollars).describe())
                .isEqualTo(text);
    }
}
