package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Step;
import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RecapRulesTest {
    /** The loop asks for the tenth review, and more reviews may arrive before its next pass. */
    @ParameterizedTest
    @CsvSource({"1, 10", "2, 11", "3, 12"})
    void aJumpPastRoundTenCannotSkipTheRecap(int reviews, int round) {
        var given = new Given().roundsOfOlderHeads(9).requestTaken().roundsOfOlderHeads(reviews);

        assertThat(given.inputAfter(Duration.ZERO).stored().round()).isEqualTo(round);
        assertThat(given.decide())
                .isInstanceOfSatisfying(
                        Step.RunRecap.class, recap -> assertThat(recap.limit()).isFalse());
    }
}
