package io.reviewloop.benchmarks;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRateLimit;
import io.reviewloop.sandbox.FakeWebhookSender;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.ServiceNode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

/** The packaged service with its embedded database and default settings, and its own sandbox. */
final class BenchmarkEnvironment implements AutoCloseable {
    private static final int PER_REPOSITORY = 50;

    record WaitingLoop(FakePullRequest pr, long loopId) {}

    final Sandbox github;
    final ServiceNode node;
    final ServiceRestClient api;
    private final SingleConnectionDataSource connection;

    BenchmarkEnvironment(Path folder, String... settings) throws IOException {
        this(Checkout.CURRENT, List.of(), folder, settings);
    }

    /** {@code wrapper} is a command that sets something up, and then executes the rest of its arguments. */
    BenchmarkEnvironment(Checkout checkout, List<String> wrapper, Path folder, String... settings) throws IOException {
        github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        github.rateLimit().lift();
        List<String> all = new ArrayList<>(List.of(
                "reviewloop.github.url=" + github.url(),
                "reviewloop.github.webhook-secret=" + FakeWebhookSender.SECRET,
                "reviewloop.worker.command=" + String.join(",", github.workerCommand()),
                // The loops must still be waiting when the last one has been registered.
                "reviewloop.review.timeout=4h"));
        all.addAll(List.of(settings));
        node = checkout.startNode(folder.resolve("data"), wrapper, all);
        api = node.api();
        connection = new SingleConnectionDataSource(
                "jdbc:postgresql://127.0.0.1:%s/postgres"
                        .formatted(readPostmasterPid().get(3)),
                "postgres",
                Files.readString(node.data().resolve("postgres-password")).strip(),
                true);
    }

    private List<String> readPostmasterPid() throws IOException {
        return Files.readAllLines(node.data().resolve("postgres/postmaster.pid"));
    }

    JdbcClient sql() {
        return JdbcClient.create(connection);
    }

    long register(FakePullRequest pr) {
        ServiceRestClient.Response response = api.post("/api/v1/loops", Map.of("pullRequest", pr.url()));
        assertThat(response.status()).as(response.text()).isEqualTo(201);
        return response.json().path("id").asLong();
    }

    /** Creates loops that have waited ten minutes for a review, and starts a new rate-limit hour of 5,000 points. */
    List<WaitingLoop> createWaitingLoops(int count) {
        List<WaitingLoop> loops = new ArrayList<>();
        for (int number = 0; number < count / PER_REPOSITORY; number++) {
            for (FakePullRequest pr : github.createRepository(
                            "harbour/ferry-" + number, Map.of("README.md", "# Ferry\n"))
                    .openPullRequests(PER_REPOSITORY, Map.of("a.txt", "a\n"))) {
                pr.copilot().isAskedByAPerson();
                loops.add(new WaitingLoop(pr, register(pr)));
            }
        }
        await(() -> count("loop WHERE phase = 'WAITING_FOR_REVIEW'") == count
                && count("qrtz_triggers WHERE job_group = 'pass'") == 0);
        github.rateLimit().startHour(5000);
        // Make one GitHub call, so that the service sees the new limit before it plans its next poll.
        api.post("/api/v1/loops", Map.of("pullRequest", loops.get(0).pr().url()));
        sql().sql("UPDATE loop SET passed_at = passed_at - interval '10 minutes'")
                .update();
        Collections.shuffle(loops, new Random(1));
        return loops;
    }

    int count(String rows) {
        return sql().sql("SELECT count(*) FROM " + rows).query(Integer.class).single();
    }

    int pointsSpent() {
        return github.rateLimit().calls().stream()
                .mapToInt(FakeRateLimit.Call::cost)
                .sum();
    }

    /**
     * Returns all that the service has allocated up to its last garbage collection. Its resident size would mostly
     * reflect the JVM itself.
     */
    long allocatedMebibytes() {
        return api.send(api.request("/actuator/prometheus").setHeader("Accept", "text/plain"))
                .text()
                .lines()
                .filter(line -> line.startsWith("jvm_gc_memory_allocated_bytes_total"))
                .mapToLong(line -> (long) Double.parseDouble(line.substring(line.lastIndexOf(' '))) >> 20)
                .findFirst()
                .orElseThrow();
    }

    /** Returns the service's peak resident size so far. */
    long peakMebibytes() throws IOException {
        return peakMebibytes(node);
    }

    static long peakMebibytes(ServiceNode node) throws IOException {
        return kibibytes(node.process().pid(), "status", "VmHWM") / 1024;
    }

    /** Returns the total memory of PostgreSQL's processes, counting each one's proportion of shared memory. */
    long databaseMebibytes() throws IOException {
        ProcessHandle server =
                ProcessHandle.of(Long.parseLong(readPostmasterPid().get(0))).orElseThrow();
        long sum = kibibytes(server.pid(), "smaps_rollup", "Pss");
        for (ProcessHandle child : server.children().toList()) {
            sum += kibibytes(child.pid(), "smaps_rollup", "Pss");
        }
        return sum / 1024;
    }

    /** Returns the processor time of the service, its database and all that they have started. Other load barely changes it. */
    double cpuSeconds() throws IOException {
        List<ProcessHandle> processes = Stream.of(
                        node.process().pid(), Long.parseLong(readPostmasterPid().get(0)))
                .flatMap(pid -> ProcessHandle.of(pid).stream())
                .flatMap(root -> Stream.concat(Stream.of(root), root.descendants()))
                .distinct()
                .toList();
        long hundredths = 0;
        for (ProcessHandle process : processes) {
            try {
                String stat = Files.readString(Path.of("/proc", String.valueOf(process.pid()), "stat"));
                // These four fields are the user and system time of the process, and of its children that have ended.
                hundredths += Stream.of(
                                stat.substring(stat.lastIndexOf(')') + 2).split(" "))
                        .skip(11)
                        .limit(4)
                        .mapToLong(Long::parseLong)
                        .sum();
            } catch (NoSuchFileException ended) {
                // Its parent counts it.
            }
        }
        return hundredths / 100.0;
    }

    static long kibibytes(long pid, String file, String name) throws IOException {
        return Files.readAllLines(Path.of("/proc", String.valueOf(pid), file)).stream()
                .filter(line -> line.startsWith(name + ":"))
                .mapToLong(line -> Long.parseLong(line.replaceAll("\\D", "")))
                .sum();
    }

    static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }

    static void await(Callable<Boolean> condition) {
        Awaitility.await()
                .atMost(Duration.ofMinutes(30))
                .pollInterval(Duration.ofMillis(100))
                .until(condition);
    }

    @Override
    public void close() {
        connection.destroy();
        node.process().close();
        github.close();
    }
}
