package io.reviewloop.benchmarks;

import static io.reviewloop.benchmarks.BenchmarkEnvironment.report;
import static io.reviewloop.benchmarks.ReactionTimer.waitFor;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import com.sun.net.httpserver.HttpServer;
import io.reviewloop.sandbox.Sandbox;
import java.io.IOException;
import java.net.HttpURLConnection;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.awaitility.Awaitility;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/**
 * Times the start of the service, {@code list} and {@code run}. With {@code -Dbenchmark.before=FOLDER}, it takes turns with that
 * built checkout. It fails if the launcher misses a target. See docs/limits.md for the command.
 */
@EnabledOnOs(value = OS.LINUX, disabledReason = "It reads memory sizes from /proc.")
class StartupBenchmark {
    private static final int RUNS = Integer.getInteger("benchmark.runs", 5);
    private static final int LOOPS = 5;
    private static final String RUN = "run, until it calls GitHub";
    private static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** One checkout's way to call ReviewLoop. */
    private record Program(String name, List<String> command) {}

    @TempDir
    Path folder;

    private final Map<String, List<Duration>> times = new LinkedHashMap<>();
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stopAll() {
        started.forEach(StartupBenchmark::stop);
    }

    @Test
    void theLauncher() throws Exception {
        List<Program> programs = new ArrayList<>();
        checkouts()
                .forEach((name, checkout) -> programs.add(
                        new Program(name, List.of(checkout.launcher().toString()))));
        for (Program program : programs) {
            // The first call after a build makes the class data archive.
            assertThat(start(program, "", "--version").waitFor()).isZero();
        }
        measure(programs);

        assertThat(median("list, after")).isLessThanOrEqualTo(10 * median("java -version"));
        if (Checkout.before().isPresent()) {
            double startBefore = median("second start, before");
            assertThat(median("second start, after")).isLessThanOrEqualTo(startBefore / 2);
            assertThat(median(RUN)).isLessThanOrEqualTo(startBefore);
        }
    }

    @Test
    void theJar() throws Exception {
        List<Program> programs = new ArrayList<>();
        checkouts()
                .forEach((name, checkout) -> programs.add(
                        new Program(name, List.of(JAVA, "-jar", checkout.jar().toString()))));
        measure(programs);
    }

    private static Map<String, Checkout> checkouts() {
        Map<String, Checkout> checkouts = new LinkedHashMap<>();
        Checkout.before().ifPresent(before -> checkouts.put("before", before));
        checkouts.put("after", Checkout.CURRENT);
        return checkouts;
    }

    private void measure(List<Program> programs) throws Exception {
        Program current = programs.get(programs.size() - 1);
        try (var github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT)) {
            for (Program program : programs) {
                stop(serve(program, github.url(), "first start"));
            }
            for (int run = 0; run < RUNS; run++) {
                for (Program program : programs) {
                    // A virtual machine can reuse the memory of a process that has just ended faster than other memory.
                    waitFor(Duration.ofMillis(2500));
                    Process service = serve(program, github.url(), "second start");
                    if (program.equals(current) && run == RUNS - 1) {
                        measureList(programs, current, github);
                    }
                    stop(service);
                }
            }
        }
        for (int run = 0; run < RUNS; run++) {
            measureRun(current);
        }
        times.forEach((name, measured) -> {
            var statistics = TimingStatistics.of(measured);
            report(
                    "%-32s median %.3f s, slowest %.3f s, of %d",
                    name, statistics.percentile(50), statistics.percentile(100), measured.size());
        });
    }

    private Process serve(Program program, String github, String what) throws IOException {
        long begin = System.nanoTime();
        Process service = start(program, github, "serve", "--server.port=0");
        Awaitility.await()
                .atMost(Duration.ofMinutes(2))
                .pollInterval(Duration.ofMillis(20))
                .failFast(() -> assertThat(service.isAlive()).as(this::output).isTrue())
                .until(() -> isHealthy(dataFolder(program)));
        record(what + ", " + program.name(), begin);
        report(
                "%s, %s: %d ms of CPU, %d MiB resident",
                what,
                program.name(),
                service.info().totalCpuDuration().orElseThrow().toMillis(),
                BenchmarkEnvironment.kibibytes(service.pid(), "status", "VmRSS") / 1024);
        return service;
    }

    private static boolean isHealthy(Path data) throws IOException {
        if (!Files.exists(data.resolve("address"))) {
            return false;
        }
        URI health = URI.create(Files.readString(data.resolve("address")).strip() + "/actuator/health");
        return ((HttpURLConnection) health.toURL().openConnection()).getResponseCode() == 200;
    }

    /** Every program calls the same service. */
    private void measureList(List<Program> programs, Program serving, Sandbox github) throws Exception {
        String data = "--data-dir=" + dataFolder(serving);
        var repository = github.createRepository("harbour/ferry", Map.of("a.txt", "a\n"));
        for (int loop = 0; loop < LOOPS; loop++) {
            var pr = repository.openPullRequest("Edit " + loop, Map.of("a.txt", loop + "\n"));
            assertThat(start(serving, "", "add", pr.url(), data).waitFor())
                    .as(this::output)
                    .isZero();
        }
        // So that no pass takes the processor from a command.
        assertThat(start(serving, "", "pause", "--all", data).waitFor())
                .as(this::output)
                .isZero();
        for (int run = 0; run < 2 * RUNS + 1; run++) {
            time("java -version", new Program("java", List.of(JAVA)), "-version");
            for (Program program : programs) {
                time("list, " + program.name(), program, "list", data);
                assertThat(output()).contains("harbour/ferry#" + LOOPS);
            }
        }
    }

    private void measureRun(Program program) throws Exception {
        var called = new CompletableFuture<Void>();
        HttpServer github = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        github.createContext("/", exchange -> {
            called.complete(null);
            exchange.sendResponseHeaders(401, -1);
        });
        github.start();
        try {
            long begin = System.nanoTime();
            Process run =
                    start(program, "http://127.0.0.1:" + github.getAddress().getPort(), "run", "harbour/ferry#1");
            called.get(2, TimeUnit.MINUTES);
            record(RUN, begin);
            stop(run);
        } finally {
            github.stop(0);
        }
    }

    private void time(String what, Program program, String... arguments) throws Exception {
        long begin = System.nanoTime();
        int status = start(program, "", arguments).waitFor();
        record(what, begin);
        assertThat(status).as(this::output).isZero();
    }

    private double median(String what) {
        return TimingStatistics.of(times.get(what)).percentile(50);
    }

    private void record(String what, long begin) {
        times.computeIfAbsent(what, name -> new ArrayList<>()).add(Duration.ofNanos(System.nanoTime() - begin));
    }

    private Process start(Program program, String github, String... arguments) throws IOException {
        List<String> command = new ArrayList<>(program.command());
        command.addAll(List.of(arguments));
        Files.deleteIfExists(folder.resolve("output"));
        var builder = new ProcessBuilder(command)
                .directory(folder.toFile())
                .redirectErrorStream(true)
                .redirectOutput(folder.resolve("output").toFile());
        builder.environment().keySet().retainAll(List.of("PATH", "HOME", "LANG"));
        builder.environment()
                .putAll(Map.of(
                        "JAVA_HOME",
                        System.getProperty("java.home"),
                        "GITHUB_TOKEN",
                        Sandbox.TOKEN,
                        "REVIEWLOOP_GITHUB_URL",
                        github,
                        "REVIEWLOOP_WORKER_COPILOT_PROGRAM",
                        "no-copilot-in-the-sandbox",
                        "REVIEWLOOP_DATA_DIR",
                        dataFolder(program).toString()));
        Process process = builder.start();
        started.add(process);
        return process;
    }

    private Path dataFolder(Program program) {
        return folder.resolve(program.name());
    }

    /** Returns what the last process has printed. */
    private String output() {
        return contentOf(folder.resolve("output").toFile());
    }

    private static void stop(Process process) {
        process.destroy();
        process.onExit().join();
    }
}
