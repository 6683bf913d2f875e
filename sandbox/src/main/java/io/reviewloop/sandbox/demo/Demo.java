package io.reviewloop.sandbox.demo;

import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceProcess;
import io.reviewloop.sandbox.ServiceRestClient;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Runs the real, packaged service against the sandbox, and shows how each loop ends. */
public final class Demo {
    private static final String SIMULATION_NOTICE =
            "GitHub, Copilot, CodeRabbit and the worker are simulated, and so is Slack. The service, its PostgreSQL and git are real. No token is used, and nothing leaves this machine.";
    private static final Pattern SIGN_IN_LINK = Pattern.compile("http\\S+/sign-in\\?code=\\S+");
    private static final Duration TIMEOUT = Duration.ofMinutes(5);

    private final Path folder;
    private final Sandbox sandbox;
    private final String apiToken = UUID.randomUUID().toString();

    private Demo(Path folder) throws IOException {
        this.folder = folder;
        this.sandbox = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        // Together, these two calls lift only the limits on creating content.
        sandbox.rateLimit().lift();
        sandbox.rateLimit().startHour(5000);
    }

    /**
     * The first argument is the service's jar. With {@code --keep}, the service keeps running so that its dashboard can
     * be explored.
     */
    public static void main(String[] arguments) throws IOException, InterruptedException {
        boolean keep = arguments.length == 2 && arguments[1].equals("--keep");
        if (arguments.length != (keep ? 2 : 1)) {
            System.err.println("Usage: reviewloop demo [--keep]");
            System.exit(2);
        }
        System.out.println("ReviewLoop demo. " + SIMULATION_NOTICE + "\n");
        boolean ended = new Demo(Files.createTempDirectory("reviewloop-demo")).run(Path.of(arguments[0]), keep);
        System.exit(ended ? 0 : 1);
    }

    private boolean run(Path jar, boolean keep) throws IOException, InterruptedException {
        ServiceProcess service = start(jar);
        Runtime.getRuntime().addShutdownHook(new Thread(() -> cleanUp(service)));
        var api = new ServiceRestClient(service.awaitReady(), apiToken);
        Map<DemoScenarios.Scenario, String> loops = new LinkedHashMap<>();
        for (DemoScenarios.Scenario scenario : DemoScenarios.createIn(sandbox)) {
            loops.put(
                    scenario,
                    "/api/v1/loops/"
                            + api.post(
                                            "/api/v1/loops",
                                            Map.of(
                                                    "pullRequest",
                                                    scenario.pullRequest().url(),
                                                    "mode",
                                                    scenario.mode()))
                                    .json()
                                    .path("id")
                                    .asString());
        }
        Instant deadline = Instant.now().plus(TIMEOUT);
        while (!api.get("/api/v1/loops?state=ACTIVE").json().path("items").isEmpty()) {
            if (Instant.now().isAfter(deadline)) {
                System.err.println("The loops did not end in time.");
                return false;
            }
            Thread.sleep(300);
        }
        loops.forEach((scenario, path) -> report(scenario, api.get(path).json()));
        System.out.println("\n" + SIMULATION_NOTICE);
        if (keep) {
            System.out.printf(
                    """

    The service runs until Ctrl-C. Three of these pull requests wait for you on the dashboard:
      %s
    That link works once; after that, sign in with the token below. For the command line, in another terminal:
      export REVIEWLOOP_URL=%s REVIEWLOOP_API_TOKEN=%s
      %s list
    """,
                    SIGN_IN_LINK
                            .matcher(service.output())
                            .results()
                            .findFirst()
                            .orElseThrow()
                            .group(),
                    api.url(),
                    apiToken,
                    System.getProperty("launcher", "./reviewloop"));
            service.awaitExit();
        }
        return true;
    }

    private ServiceProcess start(Path jar) throws IOException {
        List<String> arguments = new ArrayList<>(List.of(
                "serve",
                "--server.port=0",
                "--reviewloop.data-dir=" + folder.resolve("data"),
                "--reviewloop.github.url=" + sandbox.url(),
                "--reviewloop.github.write-gap=100ms",
                "--reviewloop.github.writes-per-minute=600",
                "--reviewloop.poll.interval=500ms",
                "--reviewloop.verify.mode=host",
                "--reviewloop.worker.confined=false",
                "--reviewloop.worker.second-opinion=true",
                "--reviewloop.notify.slack.url=" + sandbox.hookUrl()));
        List<String> worker = sandbox.workerCommand();
        IntStream.range(0, worker.size())
                .forEach(i -> arguments.add("--reviewloop.worker.command[%d]=%s".formatted(i, worker.get(i))));
        return new ServiceProcess(
                jar,
                arguments,
                Map.of("GITHUB_TOKEN", Sandbox.TOKEN, "REVIEWLOOP_API_TOKEN", apiToken),
                System.out::println);
    }

    private static void report(DemoScenarios.Scenario scenario, JsonNode loop) {
        System.out.printf(
                "%n== The pull request that %s: %s at round %s%n%s%n",
                scenario.expectation(),
                loop.path("state").asString(),
                loop.path("round").asString(),
                loop.path("reason").asString());
        if (loop.hasNonNull("proof")) {
            System.out.println("Proof: " + loop.path("proof"));
        }
        List<FakeThread> threads = scenario.pullRequest().threads();
        for (FakeThread thread : threads.stream().limit(3).toList()) {
            System.out.printf(
                    "%n  %-11s %s%n",
                    thread.author().equals(FakeAccount.COPILOT) ? "Copilot:" : "CodeRabbit:", prose(thread));
            thread.ourReplies()
                    .forEach(reply -> System.out.printf(
                            "  ReviewLoop: %s [%s]%n",
                            reply.lines().findFirst().orElseThrow(), thread.isResolved() ? "resolved" : "open"));
        }
        if (threads.size() > 3) {
            System.out.printf("%n  ... and %d more threads%n", threads.size() - 3);
        }
    }

    /** Skips the line of labels with which CodeRabbit starts a finding. */
    private static String prose(FakeThread thread) {
        return thread.opening()
                .body()
                .lines()
                .filter(line -> !line.isBlank() && !line.startsWith("**"))
                .findFirst()
                .orElseThrow();
    }

    private void cleanUp(ServiceProcess service) {
        service.close();
        sandbox.close();
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder()).map(Path::toFile).forEach(File::delete);
        } catch (IOException e) {
            System.err.println("Could not delete " + folder);
        }
    }
}
