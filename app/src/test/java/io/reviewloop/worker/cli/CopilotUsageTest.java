package io.reviewloop.worker.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.worker.ModelSpend.Usage;
import java.io.IOException;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CopilotUsageTest {
    private static final String REQUEST = """
            {"type": "session.usage_record", "data": {"usage": {"model": "a", "inputTokens": 100, "outputTokens": 5, \
            "cacheReadTokens": 20, "copilotUsage": {"totalNanoAiu": 2.5e10}}}}
            """;

    @Test
    void aRunsRequestsCountUntilItHasWrittenItsTotals(@TempDir Path folder) throws IOException {
        CliHome home = CliHome.createIn(folder);
        assertThat(CopilotEventReader.readUsage(home)).isEmpty();

        home.write("session-state/1/events.jsonl", REQUEST + REQUEST + REQUEST.substring(0, 80));
        assertThat(CopilotEventReader.readUsage(home)).hasSize(2).containsOnly(new Usage("a", 80, 20, 5, 0.25));

        home.write("usage.json", """
                {"modelMetrics": {
                  "a": {"usage": {"inputTokens": 200, "outputTokens": 10, "cacheReadTokens": 40}, "totalNanoAiu": 5e10},
                  "b": {"usage": {"inputTokens": 7, "outputTokens": 1}, "totalNanoAiu": 0}}}""");
        assertThat(CopilotEventReader.readUsage(home))
                .containsExactly(new Usage("a", 160, 40, 10, 0.5), new Usage("b", 7, 0, 1, null));
    }
}
