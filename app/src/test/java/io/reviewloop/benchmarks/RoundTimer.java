package io.reviewloop.benchmarks;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.SampleData;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Runs rounds of five findings through one service, each on a new repository, and adds up what they cost. */
final class RoundTimer implements AutoCloseable {
    private static final List<String> FILES = List.of("a.txt", "b.txt", "c.txt", "d.txt", "e.txt");

    record Cost(TimingStatistics time, long cpuMillis, GitProcessCounter.Count git, int writes, int points) {}

    private final GitProcessCounter git;
    private final BenchmarkEnvironment service;
    private final List<Duration> times = new ArrayList<>();
    private double cpuSeconds;
    private int opened;

    RoundTimer(Checkout checkout, Path folder, String... settings) throws IOException {
        Path home = Files.createTempDirectory(folder, "round");
        git = new GitProcessCounter(home.resolve("bin"));
        service = new BenchmarkEnvironment(checkout, git.wrapper(), home, settings);
        service.github.webhooks().sendTo(service.api.url());
    }

    void warmUp() {
        FakePullRequest pr = openWithFiveFiles();
        LoopHandle loop = registerAndAwaitReview(pr);
        runRound(pr, loop);
        loop.act("stop");
    }

    void measure() throws IOException {
        FakePullRequest pr = openWithFiveFiles();
        LoopHandle loop = registerAndAwaitReview(pr);
        cpuSeconds -= service.cpuSeconds();
        times.add(runRound(pr, loop));
        cpuSeconds += service.cpuSeconds();
        loop.act("stop");
    }

    /** Counting slows git down, so it gets a round of its own. */
    Cost finish() throws IOException {
        FakePullRequest pr = openWithFiveFiles();
        LoopHandle loop = registerAndAwaitReview(pr);
        int spent = service.pointsSpent();
        git.start();
        runRound(pr, loop);
        return new Cost(
                TimingStatistics.of(times),
                Math.round(cpuSeconds * 1000 / times.size()),
                git.count(),
                pr.mutations().size(),
                service.pointsSpent() - spent);
    }

    private FakePullRequest openWithFiveFiles() {
        FakePullRequest pr = service.github
                .createRepository(
                        "harbour/ferry-" + opened++, Map.of(".github/reviewloop.yml", "verify: test -f a.txt\n"))
                .openPullRequest(
                        "Add the timetable",
                        FILES.stream().collect(Collectors.toMap(file -> file, file -> SampleData.numberedLines(40))));
        pr.copilot().isAskedByAPerson();
        pr.copilot().will(new CopilotScript.Silence(true));
        return pr;
    }

    private LoopHandle registerAndAwaitReview(FakePullRequest pr) {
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

    @Override
    public void close() {
        service.close();
    }
}
