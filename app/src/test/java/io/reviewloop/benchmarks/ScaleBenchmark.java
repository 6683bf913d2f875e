package io.reviewloop.benchmarks;

import static io.reviewloop.benchmarks.BenchmarkEnvironment.report;
import static io.reviewloop.benchmarks.ReactionTimer.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.jdbc.core.simple.JdbcClient;

/**
 * Measures the service at scale, and fails if a target is missed. It does not run with the tests; docs/limits.md has the
 * command.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads memory sizes from /proc.")
class ScaleBenchmark {
    private static final Duration INTERVAL = Duration.ofSeconds(15);

    @TempDir
    Path folder;

    @Test
    void aThousandByPolling() throws IOException {
        try (var benchmarkEnvironment = new BenchmarkEnvironment(folder)) {
            List<BenchmarkEnvironment.WaitingLoop> loops = benchmarkEnvironment.createWaitingLoops(1000);
            long points = measurePointsPerHour(benchmarkEnvironment);
            TimingStatistics lag =
                    measure(ReactionTimer.untilFirstWrite(), loops.subList(0, 60), Duration.ofSeconds(2));
            report(
                    "1,000 by polling: %d points an hour; review to first write: %s; peak %d MiB, and %d for PostgreSQL",
                    points, lag, benchmarkEnvironment.peakMebibytes(), benchmarkEnvironment.databaseMebibytes());
            assertThat(points).isLessThanOrEqualTo(3000);
            assertThat(benchmarkEnvironment.github.rateLimit().throttledCalls()).isZero();
            assertThat(lag.mean()).isLessThan(15);
            assertThat(benchmarkEnvironment.peakMebibytes() + benchmarkEnvironment.databaseMebibytes())
                    .isLessThan(600);
        }
    }

    @Test
    void tenThousandWithWebhooks() throws IOException {
        try (var benchmarkEnvironment = new BenchmarkEnvironment(folder)) {
            Instant start = Instant.now();
            List<BenchmarkEnvironment.WaitingLoop> loops = benchmarkEnvironment.createWaitingLoops(10_000);
            report(
                    "10,000 registered and read in %d s",
                    Duration.between(start, Instant.now()).toSeconds());
            benchmarkEnvironment.github.webhooks().sendTo(benchmarkEnvironment.api.url());
            long points = measurePointsPerHour(benchmarkEnvironment);
            JdbcClient sql = benchmarkEnvironment.sql();
            TimingStatistics delivered =
                    measure(ReactionTimer.untilPassStarts(sql), loops.subList(0, 100), Duration.ofMillis(1100));
            benchmarkEnvironment.github.webhooks().drop(1);
            TimingStatistics dropped =
                    measure(ReactionTimer.untilPassStarts(sql), loops.subList(100, 120), Duration.ofMillis(100));
            report(
                    "10,000 with webhooks: %d points an hour; review to pass: %s; with the webhook dropped: %s; peak %d MiB, and %d for PostgreSQL",
                    points,
                    delivered,
                    dropped,
                    benchmarkEnvironment.peakMebibytes(),
                    benchmarkEnvironment.databaseMebibytes());
            assertThat(points).isLessThanOrEqualTo(3000);
            assertThat(benchmarkEnvironment.github.rateLimit().throttledCalls()).isZero();
            assertThat(delivered.percentile(95)).isLessThan(1);
        }
    }

    /**
     * Measures the rate-limit points per hour over eight idle polling intervals, starting half-way between two polls.
     */
    private static long measurePointsPerHour(BenchmarkEnvironment benchmarkEnvironment) {
        LongSupplier probes = () -> benchmarkEnvironment.github.rateLimit().calls().stream()
                .filter(call -> call.rootField().equals("nodes"))
                .count();
        waitFor(INTERVAL);
        long before = probes.getAsLong();
        BenchmarkEnvironment.await(() -> probes.getAsLong() > before);
        waitFor(INTERVAL.dividedBy(2));
        int spent = benchmarkEnvironment.pointsSpent();
        Duration window = INTERVAL.multipliedBy(8);
        waitFor(window);
        return (benchmarkEnvironment.pointsSpent() - spent)
                * Duration.ofHours(1).dividedBy(window);
    }

    private static TimingStatistics measure(
            ReactionTimer timer, List<BenchmarkEnvironment.WaitingLoop> loops, Duration gap) {
        ReactionTimer.review(loops, gap, Duration.ofMinutes(10), timer);
        assertThat(timer.missed()).isZero();
        return timer.lag();
    }
}
