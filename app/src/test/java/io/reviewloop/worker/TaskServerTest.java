package io.reviewloop.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests the verify tool as a worker's program sees it. */
class TaskServerTest {
    private record FakeVerifyTool(Supplier<String> result, Duration timeSpent) implements VerifyTool {
        @Override
        public String run() {
            return result.get();
        }
    }

    @TempDir
    Path folder;

    /** The timeout is too short for any script, so one ends only if the verify tool's time is left out. */
    private ChildProcess.Result run(Supplier<String> result, String script) throws IOException {
        try (var server = new TaskServer(new FakeVerifyTool(result, Duration.ofMinutes(1)), null)) {
            var process = new ChildProcess(
                    List.of("sh", "-c", script),
                    folder,
                    Map.of("PATH", System.getenv("PATH"), "URL", server.url()),
                    Duration.ofNanos(1),
                    10_000);
            return server.launcher("", null).run(process, running -> false);
        }
    }

    @Test
    void onlyAPostWithTheTokenRunsTheToolAndEndlessCallsDoNot() throws IOException {
        ChildProcess.Result result = run(() -> "PASSED", """
                curl -s -w '%{http_code}\\n' -X POST "${URL%/*}/other/verify"
                curl -s -w '%{http_code}\\n' "$URL/verify"
                curl -s -w '\\n' -d 'not JSON' "$URL/mcp"
                curl -s -X POST "$URL/verify?[1-13]"
                """);

        assertThat(result.succeeded()).isTrue();
        List<String> lines = result.out().text().lines().toList();
        assertThat(lines).startsWith("404", "405").filteredOn("PASSED"::equals).hasSize(12);
        assertThat(lines.get(2)).contains("-32700");
        assertThat(lines.get(15)).contains("too often");
    }

    @Test
    void anExceptionOfTheToolEndsTheProgramAndReachesTheTask() {
        Supplier<String> fails = () -> {
            throw new IllegalStateException("The disk is full.");
        };

        assertThatThrownBy(() -> run(fails, "curl -s -X POST \"$URL/verify\"; sleep 600"))
                .hasMessage("The disk is full.");
    }
}
