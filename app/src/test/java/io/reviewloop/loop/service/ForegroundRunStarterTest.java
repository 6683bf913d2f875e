package io.reviewloop.loop.service;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.worker.WorkerSettings;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ForegroundRunStarterTest {

    @ParameterizedTest
    @CsvSource({"EXTERNAL, a service's API", "CODING_AGENT, would pay for it again"})
    void aWorkerWhoseTasksOutliveARunIsRefused(WorkerSettings.Kind kind, String reason) {
        assertThatThrownBy(() -> ForegroundRunStarter.requireNoServiceNeeded(kind))
                .hasMessageContainingAll(reason, "reviewloop serve");
    }
}
