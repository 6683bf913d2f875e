package io.reviewloop.loop.rules;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Cause;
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
        "UNUSABLE,,",
        "OUTAGE NOT_SET_UP UNUSABLE OUTAGE,,",
        "UNUSABLE UNUSABLE, true, UNUSABLE.",
        "UNUSABLE OUTAGE UNUSABLE, true, UNUSABLE.",
        "NOT_REPEATABLE, false, NOT_REPEATABLE."
    })
    void aTaskIsPaidForTwiceAtMostWhateverOutagesComeBetween(String failures, Boolean twice, String error) {
        assertThat(after(failures).paidTriesUsedUp("The judge").orElse(null))
                .isEqualTo(
                        error == null
                                ? null
                                : new Cause.WorkerFailed("The judge", twice, new Cause.WorkerError(error, false)));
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
                .contains(new Cause.WorkerStillUnavailable(10, new Cause.WorkerError("NOT_SET_UP.", false)));
    }
}
