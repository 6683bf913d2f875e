package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.worker.WorkerFailure;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerRetryRulesTest {
    private static WorkerRetryRules after(String kinds) {
        return new WorkerRetryRules(Stream.of(kinds.split(" "))
                .map(kind -> new WorkerFailure(WorkerFailure.Kind.valueOf(kind), kind + ".", ""))
                .toList());
    }

    @ParameterizedTest
    @CsvSource({
        "UNUSABLE,",
        "OUTAGE NOT_SET_UP UNUSABLE OUTAGE,",
        "UNUSABLE UNUSABLE, The judge failed twice. UNUSABLE. Resume to try again.",
        "UNUSABLE OUTAGE UNUSABLE, The judge failed twice. UNUSABLE. Resume to try again.",
        "NOT_REPEATABLE, The judge failed. NOT_REPEATABLE. Resume to try again."
    })
    void aTaskIsPaidForTwiceAtMostWhateverOutagesComeBetween(String failures, String handOff) {
        assertThat(after(failures).paidTriesUsedUp("The judge").orElse(null)).isEqualTo(handOff);
    }

    @Test
    void onlyARunThatWasPaidForMakesTheNextOneARetry() {
        assertThat(after("OUTAGE").lastPaidReason()).isEmpty();
        assertThat(after("UNUSABLE OUTAGE").lastPaidReason()).contains("UNUSABLE.");
    }

    @Test
    void anUnavailableWorkerGetsTenTries() {
        assertThat(after("UNUSABLE " + "OUTAGE ".repeat(9)).unavailableTriesUsedUp())
                .isEmpty();
        assertThat(after("OUTAGE ".repeat(9) + "NOT_SET_UP").unavailableTriesUsedUp())
                .contains("The worker was still unavailable after 10 tries. NOT_SET_UP. Resume once it works again.");
    }
}
