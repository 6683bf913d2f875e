package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.sandbox.ServiceProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.Stream;

/** One process of the packaged service, with a data folder of its own. */
public record Node(ServiceProcess process, Path data) implements AutoCloseable {
    /** JVM options that shorten each start of the jar. DemoIT runs without them, and so verifies the bytecode. */
    public static final String QUICK_START =
            "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote -XX:MetaspaceSize=256m";

    private static final Path JAR = Path.of("target/reviewloop.jar");

    /** Each setting is {@code name=value}, and a later one replaces an earlier. It does not wait for the service. */
    public static Node start(Path data, List<String> wrapper, List<String> settings) throws IOException {
        Map<String, String> arguments = new LinkedHashMap<>(Map.of("", "serve"));
        // A node runs on the real clock, where the default lag would add minutes to each write that a kill interrupts.
        Stream.of(
                        List.of("server.port=0", "reviewloop.data-dir=" + data, "reviewloop.github.read-lag=1s"),
                        Machines.settingsThatRunAnywhere(),
                        settings)
                .flatMap(List::stream)
                .forEach(setting -> arguments.put(setting.split("=", 2)[0], "--" + setting));
        Map<String, String> environment = Map.of(
                "GITHUB_TOKEN",
                Sandbox.TOKEN,
                "REVIEWLOOP_API_TOKEN",
                Rig.API_TOKEN,
                "JDK_JAVA_OPTIONS",
                QUICK_START,
                "GIT_HTTP_LOW_SPEED_TIME",
                lowSpeedTime(settings));
        Consumer<String> echo = System.getProperty("service.log") == null
                ? line -> {}
                : line -> System.out.println(data.getFileName() + " " + line);
        return new Node(new ServiceProcess(wrapper, JAR, List.copyOf(arguments.values()), environment, echo), data);
    }

    /** Git gives up when the API's client does. */
    private static String lowSpeedTime(List<String> settings) {
        return settings.stream()
                .filter(setting -> setting.startsWith("reviewloop.github.timeout="))
                .map(setting -> setting.replaceAll("\\D", ""))
                .findFirst()
                .orElse("120");
    }

    public ServiceClient api() {
        return new ServiceClient(process.awaitReady(), Rig.API_TOKEN);
    }

    public LoopHandle loop(long id) {
        ServiceClient api = api();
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
