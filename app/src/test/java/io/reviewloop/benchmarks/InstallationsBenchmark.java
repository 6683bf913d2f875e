package io.reviewloop.benchmarks;

import static io.reviewloop.benchmarks.BenchmarkEnvironment.report;
import static io.reviewloop.benchmarks.ReactionTimer.waitFor;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.benchmarks.BenchmarkEnvironment.WaitingLoop;
import io.reviewloop.benchmarks.InstallationsEnvironment.Installation;
import io.reviewloop.platform.Lists;
import io.reviewloop.sandbox.FakeRateLimit;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.ServiceNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Measures a service with many installations of an App, and fails if a target is missed. It does not run with the tests;
 * docs/limits.md has the command.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads memory sizes from /proc.")
class InstallationsBenchmark {
    private static final Duration INTERVAL = Duration.ofSeconds(15);

    private static final Optional<Checkout> BEFORE = Checkout.before();

    /** Divides both the installations and the loops of each by ten, for working on the benchmark itself. */
    private static final int DIVISOR = Boolean.getBoolean("benchmark.small") ? 10 : 1;

    private static final int INSTALLATIONS = 50 / DIVISOR;

    @TempDir
    Path folder;

    @Test
    void fiftyInstallationsByPolling() throws Exception {
        ExecutorService threads = Executors.newFixedThreadPool(2);
        List<Callable<List<ReactionTimer>>> runs =
                new ArrayList<>(List.of(() -> measurePolling("now", Checkout.CURRENT)));
        // The two run side by side, each with its own sandbox and database, because they mostly wait.
        BEFORE.ifPresent(before -> runs.add(() -> measurePolling("before", before)));
        List<Future<List<ReactionTimer>>> results = threads.invokeAll(runs);
        threads.shutdown();
        for (Future<?> result : results) {
            result.get();
        }
        for (ReactionTimer timer : results.get(0).get()) {
            assertThat(timer.missed()).isZero();
            assertThat(timer.lag().mean()).isLessThan(15);
        }
    }

    /** Returns the lag with every installation responding, and then with the first one hanging. */
    private List<ReactionTimer> measurePolling(String name, Checkout checkout) throws Exception {
        try (var environment =
                new InstallationsEnvironment(checkout, Files.createDirectory(folder.resolve(name)), 1, INSTALLATIONS)) {
            environment.createWaitingLoops(500 / DIVISOR, 1);
            environment.github.delayCalls(Duration.ofMillis(200));
            Installation first = environment.installations.get(0);
            List<Installation> others = environment.installations.subList(1, INSTALLATIONS);
            List<WaitingLoop> reviewed = pick(others, 0);
            List<WaitingLoop> reviewedLater = pick(others, 1);
            // The reviews are spread over one interval, so that they meet every moment of a poll.
            Duration gap = INTERVAL.dividedBy(reviewed.size());

            CpuMeter cpu = environment.startCpuMeter();
            ReactionTimer healthy = ReactionTimer.untilFirstWrite();
            ReactionTimer passStart = ReactionTimer.untilWritingPassStarts(environment.sql);
            ReactionTimer.review(reviewed, gap, INTERVAL.multipliedBy(7), healthy, passStart);
            report(
                    "%d installations by polling, %s: review to first write: %s; to the start of that pass: %s; CPU: %s",
                    INSTALLATIONS, name, healthy, passStart, cpu);

            first.app().setHanging(true);
            environment
                    .sql
                    .sql("UPDATE loop SET due_at = now() WHERE owner = ? AND number <= 10")
                    .param(first.owner())
                    .update();
            waitFor(INTERVAL.dividedBy(2));
            ReactionTimer hanging = ReactionTimer.untilFirstWrite();
            ReactionTimer.review(reviewedLater, gap, INTERVAL.multipliedBy(3), hanging);
            report(
                    "With one hanging, %s: %s; peak %d MiB",
                    name, hanging, BenchmarkEnvironment.peakMebibytes(environment.nodes.get(0)));

            if (healthy.missed() + hanging.missed() == 0) {
                environment.assertCopiesBehaveAsRegisteredLoops(Lists.concat(reviewed, reviewedLater));
            }
            assertThat(others).allMatch(each -> each.app().rateLimit().throttledCalls() == 0);
            return List.of(healthy, hanging);
        }
    }

    @Test
    void aHundredThousandWithWebhooksOnTwoNodes() throws Exception {
        try (var environment = new InstallationsEnvironment(Checkout.CURRENT, folder, 2, INSTALLATIONS)) {
            environment.createWaitingLoops(2000 / DIVISOR, 2);
            waitFor(INTERVAL);
            List<WaitingLoop> reviewed = new ArrayList<>();
            List<ReactionTimer> delivered = new ArrayList<>();
            for (ServiceNode node : environment.nodes) {
                environment.github.webhooks().sendTo(node.api().url());
                List<WaitingLoop> loops = pick(environment.installations, delivered.size());
                ReactionTimer passStart = ReactionTimer.untilPassStarts(environment.sql);
                ReactionTimer firstWrite = ReactionTimer.untilFirstWrite();
                ReactionTimer.review(
                        loops, INTERVAL.dividedBy(loops.size()), INTERVAL.multipliedBy(4), passStart, firstWrite);
                report(
                        "Webhooks to node %d: review to pass: %s; to first write: %s",
                        delivered.size(), passStart, firstWrite);
                reviewed.addAll(loops);
                delivered.add(passStart);
            }
            long points = measureIdlePolling(environment);

            environment.github.webhooks().drop(1);
            List<WaitingLoop> unannounced = pick(environment.installations, 2);
            ReactionTimer dropped = ReactionTimer.untilFirstWrite();
            ReactionTimer.review(unannounced, Duration.ofMillis(100), INTERVAL.multipliedBy(6), dropped);
            reviewed.addAll(unannounced);
            report("With the webhook dropped, to first write: %s", dropped);
            report(
                    "A scrape of the metrics took %.2f s",
                    TimingStatistics.seconds(timeScrape(environment.nodes.get(0).api())));
            List<Long> peaks = new ArrayList<>();
            for (ServiceNode node : environment.nodes) {
                peaks.add(BenchmarkEnvironment.peakMebibytes(node));
            }
            report("%d loops: the nodes' peaks were %s MiB", environment.count("loop"), peaks);

            environment.assertCopiesBehaveAsRegisteredLoops(reviewed);
            assertThat(delivered)
                    .allMatch(timer -> timer.missed() == 0 && timer.lag().percentile(95) < 1);
            assertThat(dropped.missed()).isZero();
            assertThat(peaks).allMatch(peak -> peak < 1024);
            assertThat(points).isLessThanOrEqualTo(3000);
            assertThat(environment.installations)
                    .allMatch(each -> each.app().rateLimit().throttledCalls() == 0);
        }
    }

    /** Returns the points that an installation spends in an hour on average, and reports where the CPU time goes. */
    private static long measureIdlePolling(InstallationsEnvironment environment) {
        // The last reviews' passes end first.
        waitFor(Duration.ofSeconds(2));
        CpuMeter cpu = environment.startCpuMeter();
        long spent = pointsSpent(environment);
        Duration window = INTERVAL.multipliedBy(2);
        waitFor(window);
        long points = (pointsSpent(environment) - spent) * Duration.ofHours(1).dividedBy(window) / INSTALLATIONS;
        report("Idle: %d points an hour for each installation; CPU: %s", points, cpu);
        return points;
    }

    private static long pointsSpent(InstallationsEnvironment environment) {
        return environment.installations.stream()
                .flatMap(each -> each.app().rateLimit().calls().stream())
                .mapToLong(FakeRateLimit.Call::cost)
                .sum();
    }

    private static Duration timeScrape(ServiceRestClient api) {
        Instant start = Instant.now();
        String metrics = api.send(api.request("/actuator/prometheus").setHeader("Accept", "text/plain"))
                .text();
        assertThat(metrics).contains("reviewloop_database_up 1.0");
        return Duration.between(start, Instant.now());
    }

    /** Picks this position among each installation's copied loops, and shuffles them. */
    private static List<WaitingLoop> pick(List<Installation> installations, int position) {
        List<WaitingLoop> loops = new ArrayList<>();
        installations.forEach(installation -> loops.add(installation.copies().get(position)));
        Collections.shuffle(loops, new Random(position));
        return loops;
    }
}
