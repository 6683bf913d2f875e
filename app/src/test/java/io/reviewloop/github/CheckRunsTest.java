package io.reviewloop.github;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.testing.SampleData;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class CheckRunsTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            build FAILED, build PASSED                   | PASSED
            build PASSED, build FAILED                   | FAILED
            build FAILED, build PENDING                  | PENDING
            build CANCELLED, build PASSED                | PASSED
            build PASSED, build CANCELLED                | CANCELLED
            Docs:pull_request:build FAILED, build PASSED | FAILED
            Docs:pull_request:build CANCELLED, build PASSED | CANCELLED
            CI:push:build FAILED, build PASSED           | FAILED
            CI:push:build CANCELLED, build PASSED        | PASSED
            CI:push:build SKIPPED, build PASSED          | PASSED
            :one:build FAILED, :one:build PASSED         | PASSED
            :one:build FAILED, :other:build PASSED       | FAILED
            """)
    void theNewestRunOfEachNameWorkflowAndEventCountsInAnyOrder(String started, Checks.State expected) {
        List<CheckRun> runs = SampleData.checkRuns(started);

        for (List<CheckRun> listed : List.of(runs, List.of(runs.get(1), runs.get(0)))) {
            assertThat(Checks.of(CheckRun.newest(listed)).items())
                    .extracting(Checks.Check::state)
                    .containsExactly(expected);
        }
    }

    @Test
    void aQueuedRunIsTheNewest() {
        CheckRun failed = SampleData.checkRuns("build FAILED").get(0);
        var queued = new CheckRun(
                new Checks.Check(new NodeId("2"), "build", Checks.State.PENDING), failed.suite(), null, 2, false);

        assertThat(CheckRun.newest(List.of(queued, failed))).containsExactly(queued);
    }

    @Test
    void noRunsAreNotAPass() {
        assertThat(Checks.of(List.of())).isEqualTo(Checks.NONE);
    }
}
