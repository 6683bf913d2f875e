package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.ModelUsage;
import io.reviewloop.loop.StoredLoop.Dollars;
import io.reviewloop.loop.StoredLoop.EstimatedSpend;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SpendRulesTest {
    private static final LoopPolicy.SpendCaps CAPS = new LoopPolicy.SpendCaps(10, 20.0, 1000);

    /** The columns are reviews and model in this run, the same for all loops today, and the unpriced tokens. */
    @ParameterizedTest
    @CsvSource(textBlock = """
            3,    6.99, 13,   6.99, 999,
            3,    7,    3,    7,    0,    model_spend_cap
            10,   0,    20,   0,    0,
            10.5, 0,    10.5, 0,    0,    model_spend_cap
            3,    1,    3,    17,   0,    daily_spend_cap
            3,    0,    21,   0,    0,    daily_spend_cap
            3,    0,    3,    0,    1000, model_token_cap
            3,    7,    13,   7,    0,    model_spend_cap
            3,    0,    21,   0,    1000, model_token_cap
            """)
    void aModelIsCalledOnlyWhileEveryCapHasRoom(
            double reviews, double model, double reviewsToday, double modelToday, long tokens, String cause) {
        var spent = new EstimatedSpend(
                new Dollars(reviews, model), new Dollars(reviewsToday, modelToday), tokens, ModelUsage.NONE);

        assertThat(SpendRules.beforeModelCall(spent, CAPS, Given.NOON)
                        .map(step -> step.cause().wireName())
                        .orElse(null))
                .isEqualTo(cause);
    }
}
