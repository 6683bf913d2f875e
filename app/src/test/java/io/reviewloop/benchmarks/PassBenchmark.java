package io.reviewloop.benchmarks;

import static io.reviewloop.benchmarks.BenchmarkEnvironment.report;
import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures what the work on one pull request costs, and fails if a target is missed. It does not run with the tests;
 * docs/limits.md has the command.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads memory sizes from /proc.")
class PassBenchmark {

    /** Targets that are a share of the earlier checkout's figures are checked only if it is given. */
    private static final Optional<Checkout> BEFORE = Checkout.before();

    private static final String[] UNPACED = {
        "reviewloop.github.write-gap=0s",
        "reviewloop.github.writes-per-minute=1000000",
        "reviewloop.github.writes-per-hour=1000000"
    };
    private static final int WARM_UP_ROUNDS = 5;
    private static final int MEASURED_ROUNDS = 20;

    @TempDir
    Path folder;

    @Test
    void aRoundOfFiveFindings() throws IOException {
        try (var now = new RoundTimer(Checkout.CURRENT, folder, UNPACED);
                RoundTimer before = BEFORE.isPresent() ? new RoundTimer(BEFORE.get(), folder, UNPACED) : null) {
            // They take turns, so that a change in the machine's speed affects both.
            List<RoundTimer> timers = before == null ? List.of(now) : List.of(now, before);
            for (int number = 0; number < WARM_UP_ROUNDS; number++) {
                timers.forEach(RoundTimer::warmUp);
            }
            for (int number = 0; number < MEASURED_ROUNDS; number++) {
                for (RoundTimer timer : timers) {
                    timer.measure();
                }
            }

            RoundTimer.Cost cost = now.finish();
            report("A round of five fixes, from the review to the next request: %s", cost);
            assertThat(cost.git().started()).isLessThanOrEqualTo(50);
            assertThat(cost.time().percentile(95)).isLessThan(2);
            if (before != null) {
                RoundTimer.Cost earlier = before.finish();
                double share = cost.time().mean() / earlier.time().mean();
                report("Before: %s. The time is now %.2f of that.", earlier, share);
                assertThat(cost.git().started())
                        .isLessThanOrEqualTo(earlier.git().started() / 2);
                assertThat(share).isLessThanOrEqualTo(0.5);
            }
        }
    }

    private record Cost(double seconds, long cpuSeconds, long allocatedMebibytes, long peakMebibytes, int points) {}

    @Test
    void aLongHistory() throws IOException {
        measureTenTimesTheSize("A long history and five new findings", true);
    }

    @Test
    void everyThreadOpen() throws IOException {
        Cost before = null;
        if (BEFORE.isPresent()) {
            before = measureCost(BEFORE.get(), 1500, false);
            report("Before: 3,000 threads %s", before);
        }
        Cost now = measureTenTimesTheSize("Every thread open", false);
        assertThat(now.allocatedMebibytes()).isLessThanOrEqualTo(7 * 1024 / 3);
        if (before != null) {
            assertThat(now.allocatedMebibytes()).isLessThanOrEqualTo(before.allocatedMebibytes() / 3);
            assertThat(now.seconds()).isLessThanOrEqualTo(before.seconds() / 3);
        }
    }

    /** Returns the cost of the larger size. */
    private Cost measureTenTimesTheSize(String load, boolean answeredBefore) throws IOException {
        Cost small = measureCost(Checkout.CURRENT, 150, answeredBefore);
        Cost large = measureCost(Checkout.CURRENT, 1500, answeredBefore);

        report("%s: 300 threads %s; 3,000 threads %s", load, small, large);
        assertThat(large.seconds()).isLessThanOrEqualTo(small.seconds() * 10);
        // Allow some slack, because allocation is counted only at a garbage collection.
        assertThat(large.allocatedMebibytes()).isLessThanOrEqualTo((small.allocatedMebibytes() + 32) * 10);
        return large;
    }

    /**
     * Measures the cost from registration until every thread is declined and resolved and the recap is done, after one
     * warm-up.
     */
    private Cost measureCost(Checkout checkout, int reviews, boolean answeredBefore) throws IOException {
        try (var service =
                new BenchmarkEnvironment(checkout, List.of(), Files.createTempDirectory(folder, "threads"), UNPACED)) {
            measureCost(service, "warm-up", 50, answeredBefore);
            return measureCost(service, "measured", reviews, answeredBefore);
        }
    }

    private static Cost measureCost(BenchmarkEnvironment service, String name, int reviews, boolean answeredBefore)
            throws IOException {
        var pr = service.github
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
        long allocated = service.allocatedMebibytes();
        int spent = service.pointsSpent();
        double cpuSeconds = service.cpuSeconds();
        Instant start = Instant.now();
        LoopHandle loop = service.node.loop(service.register(pr));
        BenchmarkEnvironment.await(() -> loop.current().state().hasEnded());
        Duration took = Duration.between(start, Instant.now());

        assertThat(loop.current().reason()).contains("That is enough");
        assertThat(pr.threads())
                .allMatch(thread -> thread.isResolved() && thread.ourReplies().size() == 1);
        return new Cost(
                took.toMillis() / 1000.0,
                Math.round(service.cpuSeconds() - cpuSeconds),
                service.allocatedMebibytes() - allocated,
                service.peakMebibytes(),
                service.pointsSpent() - spent);
    }

    private static InlineComment finding(int number) {
        return on(
                "a.txt",
                1 + number % 40,
                "`fare%d` is read before `stop%d` sets it, so the first passenger pays nothing."
                        .formatted(number, number));
    }
}
