package io.reviewloop.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.CopilotScript;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures the service at scale, and fails if a target is missed. It does not run with the tests; docs/limits.md has the
 * command.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads memory sizes from /proc.")
class ScaleBenchmark {
    private static final Duration INTERVAL = Duration.ofSeconds(15);

    @TempDir
    Path folder;

    private static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    @Test
    void aThousandByPolling() throws IOException {
        try (var benchmarkEnvironment = new BenchmarkEnvironment(folder)) {
            List<BenchmarkEnvironment.WaitingLoop> loops = benchmarkEnvironment.createWaitingLoops(1000);
            long points = measurePointsPerHour(benchmarkEnvironment);
            TimingStatistics lag = measureReactionTimes(
                    loops.subList(0, 60),
                    Duration.ofSeconds(2),
                    (loop, since) -> loop.pr().mutations().isEmpty() ? Optional.empty() : Optional.of(Instant.now()));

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
            Reaction passStart = (loop, since) -> benchmarkEnvironment
                    .sql()
                    .sql("SELECT passed_at FROM loop WHERE id = ?")
                    .param(loop.loopId())
                    .query(OffsetDateTime.class)
                    .optional()
                    .map(OffsetDateTime::toInstant)
                    .filter(since::isBefore);
            TimingStatistics delivered =
                    measureReactionTimes(loops.subList(0, 100), Duration.ofMillis(1100), passStart);
            benchmarkEnvironment.github.webhooks().drop(1);
            TimingStatistics dropped = measureReactionTimes(loops.subList(100, 120), Duration.ofMillis(100), passStart);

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

    private interface Reaction {
        /**
         * Returns when the service reacted to the review that was submitted at {@code since}, or empty if it has not
         * yet.
         */
        Optional<Instant> of(BenchmarkEnvironment.WaitingLoop loop, Instant since);
    }

    /**
     * Has Copilot review the pull requests one after another, {@code gap} apart, and measures how long the service
     * takes to react.
     */
    private static TimingStatistics measureReactionTimes(
            List<BenchmarkEnvironment.WaitingLoop> loops, Duration gap, Reaction reaction) {
        Map<BenchmarkEnvironment.WaitingLoop, Instant> open = new HashMap<>();
        List<Duration> lags = new ArrayList<>();
        Instant start = Instant.now();
        int reviewed = 0;
        while (lags.size() < loops.size()) {
            assertThat(Duration.between(start, Instant.now())).isLessThan(Duration.ofMinutes(10));
            if (reviewed < loops.size() && Instant.now().isAfter(start.plus(gap.multipliedBy(reviewed)))) {
                BenchmarkEnvironment.WaitingLoop loop = loops.get(reviewed++);
                open.put(loop, Instant.now());
                loop.pr().copilot().submit(CopilotScript.clean());
            }
            Map.copyOf(open)
                    .forEach((loop, since) -> reaction.of(loop, since).ifPresent(at -> {
                        lags.add(Duration.between(since, at));
                        open.remove(loop);
                    }));
            waitFor(Duration.ofMillis(50));
        }
        return TimingStatistics.of(lags);
    }

    /** Really waits, because this benchmark measures elapsed time. */
    private static void waitFor(Duration time) {
        Instant end = Instant.now().plus(time);
        while (Instant.now().isBefore(end)) {
            LockSupport.parkNanos(Duration.between(Instant.now(), end).toNanos());
        }
    }
}
