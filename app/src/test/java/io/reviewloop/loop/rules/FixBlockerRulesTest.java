package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Step;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class FixBlockerRulesTest {
    @ParameterizedTest
    @CsvSource(textBlock = """
            # in a thread, resumed, handed off before, hands off
            false, false, false, true
            false, true,  false, true
            false, true,  true,  false
            true,  true,  true,  true
            """)
    void anUnjudgedFindingInABodyIsLeftToAPersonOnlyAfterAHandOffOverIt(
            boolean inThread, boolean resumed, boolean handedOff, boolean handsOff) {
        Given given = inThread
                ? new Given().review("18-e-clean.md").thread("a.txt", 1, false).observed()
                : new Given().review("13-c-one-missed-zero-width.md");
        given.unjudged(handedOff);
        if (resumed) {
            given.resumed();
        }

        assertThat(FixBlockerRules.handOff(given.inputAfter(Duration.ZERO))
                        .map(step -> ((Step.HandOff) step).unjudged())
                        .orElse(List.of()))
                .isEqualTo(handsOff ? List.of(0L) : List.of());
    }
}
