package io.reviewloop.benchmarks;

import static io.reviewloop.benchmarks.BenchmarkEnvironment.report;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.TestRig;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

/** Times the plugin's guard hook, the hook that starts Java, and a bare curl. See docs/limits.md. */
class GuardHookBenchmark {
    private static final int WARM_UP_CALLS = 50;
    private static final int CALLS = 100;
    private static final int CALLS_PER_START_OF_JAVA = 20;

    @TempDir
    Path folder;

    @Test
    void theHookCostsLittleMoreThanCurl() throws IOException {
        try (var service = new BenchmarkEnvironment(folder)) {
            run("""
                git init -q && git remote add origin https://example.invalid/harbour/ferry.git &&
                java -jar '%s' plugin install --guard --data-dir data
                """.formatted(Checkout.CURRENT.jar()));
            String hook = JsonMapper.shared()
                    .readTree(folder.resolve(".copilot/reviewloop-plugin/plugin/hooks.json"))
                    .at("/hooks/preToolUse/0/bash")
                    .asString();
            String javaHook = hook.replaceFirst(" sh '[^']*'", "");
            String curl = "curl --silent --fail --noproxy '*' " + service.api.url() + "/actuator/health/liveness";
            writePayload("git push --force");
            assertThat(List.of(run(hook), run(javaHook))).allMatch(answer -> answer.contains("rule force-push"));
            writePayload("git status && ./mvnw -q test");
            for (int call = 0; call < WARM_UP_CALLS; call++) {
                run(curl);
                assertThat(run(hook)).isEmpty();
            }

            Map<String, List<Duration>> times = new LinkedHashMap<>();
            for (int call = 0; call < CALLS; call++) {
                times.computeIfAbsent("curl", name -> new ArrayList<>()).add(time(curl));
                times.computeIfAbsent("hook", name -> new ArrayList<>()).add(time(hook));
                if (call % CALLS_PER_START_OF_JAVA == 0) {
                    times.computeIfAbsent("Java hook", name -> new ArrayList<>())
                            .add(time(javaHook));
                }
            }
            double curlMedian = TimingStatistics.of(times.get("curl")).percentile(50);
            times.forEach((name, each) -> {
                var statistics = TimingStatistics.of(each);
                report(
                        "%-10s median %.1f ms, p95 %.1f ms, %.1f times curl, of %d calls",
                        name,
                        statistics.percentile(50) * 1000,
                        statistics.percentile(95) * 1000,
                        statistics.percentile(50) / curlMedian,
                        each.size());
            });
            assertThat(TimingStatistics.of(times.get("hook")).percentile(50)).isLessThanOrEqualTo(3 * curlMedian);
        }
    }

    private void writePayload(String line) throws IOException {
        JsonMapper.shared()
                .writeValue(
                        folder.resolve("payload"),
                        Map.of("cwd", folder.toString(), "toolName", "bash", "toolArgs", Map.of("command", line)));
    }

    private Duration time(String line) throws IOException {
        long start = System.nanoTime();
        run(line);
        return Duration.ofNanos(System.nanoTime() - start);
    }

    private String run(String line) throws IOException {
        var builder = new ProcessBuilder("bash", "-c", line).directory(folder.toFile());
        if (Files.exists(folder.resolve("payload"))) {
            builder.redirectInput(folder.resolve("payload").toFile());
        }
        builder.environment().keySet().retainAll(List.of("PATH"));
        builder.environment().putAll(Map.of("HOME", folder.toString(), "REVIEWLOOP_API_TOKEN", TestRig.API_TOKEN));
        Process process = builder.start();
        String output = new String(process.getInputStream().readAllBytes(), UTF_8);
        assertThat(process.onExit().join().exitValue()).as(line).isZero();
        return output;
    }
}
