package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceProcess;
import io.reviewloop.sandbox.ServiceRestClient;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.Predicate;
import java.util.stream.Stream;

/** One process of the packaged service, with its own data folder. */
public record ServiceNode(ServiceProcess process, Path data) implements AutoCloseable {
    /** JVM options that shorten each start of the jar. DemoIT runs without them, and so verifies the bytecode. */
    public static final String QUICK_START =
            "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:MetaspaceSize=256m"
                    + " -XX:+UnlockExperimentalVMOptions -XX:SymbolTableSize=262144 -Djava.security.manager=disallow";

    public static final Path JAR = Path.of("target/reviewloop.jar");

    /**
     * Starts the process, without waiting for it to be ready. Each setting is {@code name=value}, and a later one
     * overrides an earlier one.
     */
    public static ServiceNode start(Path data, List<String> wrapper, List<String> settings) throws IOException {
        return start(JAR, name -> true, data, wrapper, settings);
    }

    /** An earlier jar would refuse to start with a setting that it lacks, so {@code hasSetting} filters the defaults. */
    public static ServiceNode start(
            Path jar, Predicate<String> hasSetting, Path data, List<String> wrapper, List<String> settings)
            throws IOException {
        Map<String, String> arguments = new LinkedHashMap<>(Map.of("", "serve"));
        // A node runs on the real clock, where the default read lag would add minutes to each write that a kill
        // interrupts.
        Stream<String> defaults = Stream.concat(
                        Stream.of("server.port=0", "reviewloop.data-dir=" + data, "reviewloop.github.read-lag=1s"),
                        TestMachine.portableSettings().stream())
                .filter(setting -> hasSetting.test(setting.split("=", 2)[0]));
        Stream.concat(defaults, settings.stream())
                .forEach(setting -> arguments.put(setting.split("=", 2)[0], "--" + setting));
        Map<String, String> environment = Map.of(
                "GITHUB_TOKEN",
                Sandbox.TOKEN,
                "REVIEWLOOP_API_TOKEN",
                TestRig.API_TOKEN,
                "JDK_JAVA_OPTIONS",
                QUICK_START,
                "GIT_HTTP_LOW_SPEED_TIME",
                lowSpeedTime(settings));
        Consumer<String> echo = System.getProperty("service.log") == null
                ? line -> {}
                : line -> System.out.println(data.getFileName() + " " + line);
        return new ServiceNode(
                new ServiceProcess(wrapper, jar, List.copyOf(arguments.values()), environment, echo), data);
    }

    /** Gives git the same timeout, in seconds, as the GitHub API client. */
    private static String lowSpeedTime(List<String> settings) {
        return settings.stream()
                .filter(setting -> setting.startsWith("reviewloop.github.timeout="))
                .map(setting -> setting.replaceAll("\\D", ""))
                .findFirst()
                .orElse("120");
    }

    public ServiceRestClient api() {
        return new ServiceRestClient(process.awaitReady(), TestRig.API_TOKEN);
    }

    public LoopHandle loop(long id) {
        ServiceRestClient api = api();
        return new LoopHandle(() -> api, id);
    }

    public void signal(String name) throws IOException {
        Process kill = new ProcessBuilder("sh", "-c", "kill -%s %d".formatted(name, process.pid())).start();
        assertThat(kill.onExit().join().exitValue()).isZero();
    }

    @Override
    public void close() {
        process.kill();
    }
}
