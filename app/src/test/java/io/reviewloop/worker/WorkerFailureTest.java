package io.reviewloop.worker;

import static org.assertj.core.api.Assertions.assertThat;

import java.time.Duration;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class WorkerFailureTest {
    @ParameterizedTest
    @CsvSource({
        "PT0S, UNUSABLE, Codex took longer than",
        "PT5M, UNUSABLE, Codex took longer than",
        "PT5M1S, OUTAGE, Codex got no response",
        "PT10M, OUTAGE, Codex got no response"
    })
    void aTimeOutIsAnOutageIfTheProviderWasSilentForMostOfIt(Duration silence, WorkerFailure.Kind kind, String reason) {
        WorkerFailure failure = WorkerFailure.timedOut("Codex", Duration.ofMinutes(10), silence);

        assertThat(failure.kind()).isEqualTo(kind);
        assertThat(failure.reason()).startsWith(reason).contains("reviewloop.worker.timeout");
    }
}
