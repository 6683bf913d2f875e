package io.reviewloop.benchmarks;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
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
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/**
 * Measures the service at scale, and fails if a target is missed. It does not run with the tests; docs/limits.md has the
 * command.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads memory sizes from /proc.")
class ScaleBenchmark {
    private static final Duration INTERVAL = Duration.ofSeconds(15);
    private static final String[] UNPACED = {
        "reviewloop.github.write-gap=0s",
        "reviewloop.github.writes-per-minute=1000000",
        "reviewloop.github.writes-per-hour=1000000"
    };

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

    @Test
    void aRoundOfFiveFindings() throws IOException {
        int warmUp = 5;
        List<String> files = List.of("a.txt", "b.txt", "c.txt", "d.txt", "e.txt");
        try (var benchmarkEnvironment = new BenchmarkEnvironment(folder, UNPACED)) {
            benchmarkEnvironment.github.webhooks().sendTo(benchmarkEnvironment.api.url());
            List<Duration> rounds = new ArrayList<>();
            int points = 0;
            int writes = 0;
            for (int number = 0; number < warmUp + 20; number++) {
                var pr = benchmarkEnvironment
                        .github
                        .createRepository(
                                "harbour/ferry-" + number, Map.of(".github/reviewloop.yml", "verify: test -f a.txt\n"))
                        .openPullRequest(
                                "Add the timetable",
                                files.stream()
                                        .collect(Collectors.toMap(file -> file, file -> SampleData.numberedLines(40))));
                pr.copilot().isAskedByAPerson();
                pr.copilot().will(new CopilotScript.Silence(true));
                LoopHandle loop = benchmarkEnvironment.node.loop(benchmarkEnvironment.register(pr));
                loop.awaitsReview(0);
                int spent = benchmarkEnvironment.pointsSpent();

                pr.copilot()
                        .submit(CopilotScript.findings(files.stream()
                                .map(file -> on(file, 1, "Off by one in " + file))
                                .toArray(InlineComment[]::new)));
                Instant reviewed = Instant.now();
                await().atMost(LoopHandle.TIMEOUT)
                        .pollInterval(Duration.ofMillis(10))
                        .until(() -> pr.copilot().requests() == 1);
                rounds.add(Duration.between(reviewed, Instant.now()));

                loop.awaitsReview(1);
                assertThat(pr.threads())
                        .hasSize(5)
                        .allMatch(thread -> thread.isResolved()
                                && thread.ourReplies().get(0).contains(pr.head()));
                points = benchmarkEnvironment.pointsSpent() - spent;
                writes = pr.mutations().size();
                loop.act("stop");
            }

            TimingStatistics warm = TimingStatistics.of(rounds.subList(warmUp, rounds.size()));
            report(
                    "A round of five fixes, from the review to the next request: %s; the first after a start %.2f s",
                    warm, TimingStatistics.seconds(rounds.get(0)));
            report(
                    "The last made %d writes for %d points: %d rounds an hour within 400 writes",
                    writes, points, 400 / writes);
            assertThat(warm.percentile(95)).isLessThan(2);
        }
    }

    private record Cost(double seconds, long allocatedMebibytes, long peakMebibytes, int points) {}

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void tenTimesTheThreadsAndReviews(boolean answeredBefore) throws IOException {
        Cost small = measureCost(150, answeredBefore);
        Cost large = measureCost(1500, answeredBefore);

        report(
                "%s: 300 threads %s; 3,000 threads %s",
                answeredBefore ? "A long history and five new findings" : "Every thread open", small, large);
        assertThat(large.seconds()).isLessThanOrEqualTo(small.seconds() * 10);
        // Allow some slack, because allocation is counted only at a garbage collection.
        assertThat(large.allocatedMebibytes()).isLessThanOrEqualTo((small.allocatedMebibytes() + 32) * 10);
    }

    /**
     * Measures the cost from registration until every thread is declined and resolved and the recap is done, after one
     * warm-up.
     */
    private Cost measureCost(int reviews, boolean answeredBefore) throws IOException {
        try (var benchmarkEnvironment = new BenchmarkEnvironment(folder.resolve(String.valueOf(reviews)), UNPACED)) {
            measureCost(benchmarkEnvironment, "warm-up", 50, answeredBefore);
            return measureCost(benchmarkEnvironment, "measured", reviews, answeredBefore);
        }
    }

    private static Cost measureCost(
            BenchmarkEnvironment benchmarkEnvironment, String name, int reviews, boolean answeredBefore)
            throws IOException {
        var pr = benchmarkEnvironment
                .github
                .createRepository("harbour/" + name, Map.of("README.md", "# Ferry\n"))
                .openPullRequest("Add the timetable", Map.of("a.txt", SampleData.numberedLines(40)));
        pr.worker().judges("", "decline.hypothetical", "It cannot happen.");
        pr.worker().recaps("HAND_OFF", "That is enough.");
        for (int number = 0; number < reviews; number++) {
            pr.copilot().submit(CopilotScript.findings(finding(2 * number), finding(2 * number + 1)));
            for (FakeThread thread :
                    answeredBefore ? pr.threads().subList(2 * number, 2 * number + 2) : List.<FakeThread>of()) {
                thread.reply(
                        FakeAccount.TOKEN_OWNER, "No.\n\n<!-- reviewloop:reply action=DECLINE rule=decline.style -->");
                thread.setResolved(true);
            }
        }
        if (answeredBefore) {
            pr.copilot()
                    .submit(CopilotScript.findings(IntStream.range(0, 5)
                            .mapToObj(number -> finding(10_000 + number))
                            .toArray(InlineComment[]::new)));
        }
        long allocated = benchmarkEnvironment.allocatedMebibytes();
        int spent = benchmarkEnvironment.pointsSpent();
        Instant start = Instant.now();
        LoopHandle loop = benchmarkEnvironment.node.loop(benchmarkEnvironment.register(pr));
        BenchmarkEnvironment.await(() -> loop.current().state().hasEnded());
        Duration took = Duration.between(start, Instant.now());

        assertThat(loop.current().reason()).contains("That is enough");
        assertThat(pr.threads())
                .allMatch(thread -> thread.isResolved() && thread.ourReplies().size() == 1);
        return new Cost(
                took.toMillis() / 1000.0,
                benchmarkEnvironment.allocatedMebibytes() - allocated,
                benchmarkEnvironment.peakMebibytes(),
                benchmarkEnvironment.pointsSpent() - spent);
    }

    private static InlineComment finding(int number) {
        return on(
                "a.txt",
                1 + number % 40,
                "`fare%d` is read before `stop%d` sets it, so the first passenger pays nothing."
                        .formatted(number, number));
    }
}
