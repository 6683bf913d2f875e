package io.reviewloop.benchmarks;

import static io.reviewloop.benchmarks.BenchmarkEnvironment.report;
import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.ServiceNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;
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
    private static final List<String> FILES = List.of("a.txt", "b.txt", "c.txt", "d.txt", "e.txt");
    private static final int WARM_UP_ROUNDS = 5;
    private static final int MEASURED_ROUNDS = 20;

    @TempDir
    Path folder;

    private record RoundCost(
            TimingStatistics time, long cpuMillis, GitProcessCounter.Count git, int writes, int points) {}

    @Test
    void aRoundOfFiveFindings() throws IOException {
        RoundCost now = measureRounds(ServiceNode.JAR);
        report("A round of five fixes, from the review to the next request: %s", now);
        if (BEFORE.isPresent()) {
            RoundCost before = measureRounds(BEFORE.get().jar());
            report("Before: %s", before);
            assertThat(now.git().started()).isLessThanOrEqualTo(before.git().started() / 2);
            assertThat(now.time().mean()).isLessThanOrEqualTo(before.time().mean() / 2);
        }
        assertThat(now.git().started()).isLessThanOrEqualTo(50);
        assertThat(now.time().percentile(95)).isLessThan(2);
    }

    private RoundCost measureRounds(Path jar) throws IOException {
        Path home = Files.createTempDirectory(folder, "round");
        var git = new GitProcessCounter(home.resolve("bin"));
        try (var service = new BenchmarkEnvironment(jar, git.wrapper(), home, UNPACED)) {
            service.github.webhooks().sendTo(service.api.url());
            List<Duration> times = new ArrayList<>();
            for (int number = 0; number < WARM_UP_ROUNDS; number++) {
                FakePullRequest pr = openWithFiveFiles(service, "warm-up-" + number);
                LoopHandle loop = registerAndAwaitReview(service, pr);
                runRound(pr, loop);
                loop.act("stop");
            }
            double cpuSeconds = 0;
            for (int number = 0; number < MEASURED_ROUNDS; number++) {
                FakePullRequest pr = openWithFiveFiles(service, "ferry-" + number);
                LoopHandle loop = registerAndAwaitReview(service, pr);
                cpuSeconds -= service.cpuSeconds();
                times.add(runRound(pr, loop));
                cpuSeconds += service.cpuSeconds();
                loop.act("stop");
            }

            // Counting slows git down, so it gets a round of its own.
            FakePullRequest pr = openWithFiveFiles(service, "counted");
            LoopHandle loop = registerAndAwaitReview(service, pr);
            int spent = service.pointsSpent();
            git.start();
            runRound(pr, loop);
            return new RoundCost(
                    TimingStatistics.of(times),
                    Math.round(cpuSeconds * 1000 / MEASURED_ROUNDS),
                    git.count(),
                    pr.mutations().size(),
                    service.pointsSpent() - spent);
        }
    }

    private static FakePullRequest openWithFiveFiles(BenchmarkEnvironment service, String name) {
        FakePullRequest pr = service.github
                .createRepository("harbour/" + name, Map.of(".github/reviewloop.yml", "verify: test -f a.txt\n"))
                .openPullRequest(
                        "Add the timetable",
                        FILES.stream().collect(Collectors.toMap(file -> file, file -> SampleData.numberedLines(40))));
        pr.copilot().isAskedByAPerson();
        pr.copilot().will(new CopilotScript.Silence(true));
        return pr;
    }

    private static LoopHandle registerAndAwaitReview(BenchmarkEnvironment service, FakePullRequest pr) {
        LoopHandle loop = service.node.loop(service.register(pr));
        loop.awaitsReview(0);
        return loop;
    }

    /** Returns the time from the review to the next request. */
    private static Duration runRound(FakePullRequest pr, LoopHandle loop) {
        pr.copilot()
                .submit(CopilotScript.findings(FILES.stream()
                        .map(file -> on(file, 1, "Off by one in " + file))
                        .toArray(InlineComment[]::new)));
        Instant reviewed = Instant.now();
        await().atMost(LoopHandle.TIMEOUT)
                .pollInterval(Duration.ofMillis(10))
                .until(() -> pr.copilot().requests() == 1);
        Duration took = Duration.between(reviewed, Instant.now());
        loop.awaitsReview(1);
        assertThat(pr.threads())
                .hasSize(5)
                .allMatch(thread ->
                        thread.isResolved() && thread.ourReplies().get(0).contains(pr.head()));
        return took;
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
            before = measureCost(BEFORE.get().jar(), 1500, false);
            report("Before: 3,000 threads %s", before);
        }
        Cost now = measureTenTimesTheSize("Every thread open", false);
        if (before != null) {
            assertThat(now.allocatedMebibytes()).isLessThanOrEqualTo(before.allocatedMebibytes() / 3);
            assertThat(now.seconds()).isLessThanOrEqualTo(before.seconds() / 3);
        }
        assertThat(now.allocatedMebibytes()).isLessThanOrEqualTo(7 * 1024 / 3);
    }

    /** Returns the cost of the larger size. */
    private Cost measureTenTimesTheSize(String load, boolean answeredBefore) throws IOException {
        Cost small = measureCost(ServiceNode.JAR, 150, answeredBefore);
        Cost large = measureCost(ServiceNode.JAR, 1500, answeredBefore);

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
    private Cost measureCost(Path jar, int reviews, boolean answeredBefore) throws IOException {
        try (var service =
                new BenchmarkEnvironment(jar, List.of(), Files.createTempDirectory(folder, "threads"), UNPACED)) {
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
