package io.reviewloop.model;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckRunsTest {
    @ParameterizedTest
    @CsvSource({
        "PASSED, FAILED, FAILED",
        "PENDING, PASSED, PENDING",
        "CANCELLED, PASSED, PASSED",
        "SKIPPED, PASSED, PASSED"
    })
    void twoRunsOfOneNameAreOneCheck(Checks.State one, Checks.State other, Checks.State expected) {
        Checks checks = Checks.of(List.of(new Checks.Check("1", "build", one), new Checks.Check("2", "build", other)));

        assertThat(checks.state()).isEqualTo(expected);
        assertThat(checks.items()).extracting(Checks.Check::state).containsExactly(expected);
    }

    @Test
    void copilotsOwnCheckIsRecordedButSaysNothingAboutTheCode() {
        Checks checks = Checks.of(List.of(new Checks.Check("1", "copilot-pull-request-reviewer", Checks.State.FAILED)));

        assertThat(checks.items()).hasSize(1);
        assertThat(checks.named(Checks.State.FAILED)).isEmpty();
    }

    @Test
    void noRunsAreNotAPass() {
        assertThat(Checks.of(List.of())).isEqualTo(Checks.NONE);
    }
}
