package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedReader;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.regex.Pattern;

/** The packaged service, running as a process of its own. */
public final class ServiceProcess implements AutoCloseable {
    private static final Pattern READY = Pattern.compile("ReviewLoop is ready at (\\S+)\\. ");

    private final Process process;
    private final List<String> lines = new CopyOnWriteArrayList<>();
    private final CompletableFuture<String> url = new CompletableFuture<>();
    private final Thread reader;

    /**
     * The process inherits none of this process's ReviewLoop settings or tokens. It gets only those in
     * {@code environment}.
     */
    public ServiceProcess(Path jar, List<String> arguments, Map<String, String> environment, Consumer<String> echo)
            throws IOException {
        this(List.of(), jar, arguments, environment, echo);
    }

    /** {@code wrapper} is a command that sets something up, and then executes the rest of its arguments. */
    public ServiceProcess(
            List<String> wrapper,
            Path jar,
            List<String> arguments,
            Map<String, String> environment,
            Consumer<String> echo)
            throws IOException {
        List<String> command = new ArrayList<>(wrapper);
        // The same JVM options as in the launcher script.
        command.addAll(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xms256m",
                "-XX:TieredStopAtLevel=1",
                "-XX:CICompilerCount=1",
                "-XX:+UseSerialGC",
                "-jar",
                jar.toAbsolutePath().toString()));
        command.addAll(arguments);
        var builder = new ProcessBuilder(command)
                .directory(jar.toAbsolutePath().toFile().getParentFile())
                .redirectErrorStream(true);
        builder.environment()
                .keySet()
                .removeIf(name -> name.matches("(REVIEWLOOP|SPRING|SERVER)_.*|GH_TOKEN|(COPILOT_)?GITHUB_TOKEN"));
        // Even where Copilot CLI is installed, neither a test nor the demo may reach a real model through it.
        builder.environment().put("REVIEWLOOP_WORKER_COPILOT_PROGRAM", "no-copilot-in-the-sandbox");
        builder.environment().putAll(environment);
        process = builder.start();
        reader = new Thread(() -> read(echo), "service-output");
        reader.setDaemon(true);
        reader.start();
    }

    private void read(Consumer<String> echo) {
        try (BufferedReader output = process.inputReader(UTF_8)) {
            for (String line = output.readLine(); line != null; line = output.readLine()) {
                lines.add(line);
                echo.accept(line);
                READY.matcher(line).results().forEach(ready -> url.complete(ready.group(1)));
            }
        } catch (IOException e) {
            lines.add(e.toString());
        }
        url.completeExceptionally(new IllegalStateException("The service ended before it was ready:\n" + output()));
    }

    /** Waits until the service is ready, and returns its URL. */
    public String awaitReady() {
        return url.orTimeout(3, TimeUnit.MINUTES).join();
    }

    /** Waits for the process to end, and returns its exit status. */
    public int awaitExit() throws InterruptedException {
        int status = process.waitFor();
        reader.join(Duration.ofSeconds(5).toMillis());
        return status;
    }

    public String output() {
        return String.join("\n", lines);
    }

    public long pid() {
        return process.pid();
    }

    public boolean isAlive() {
        return process.isAlive();
    }

    /** Kills the process as {@code kill -9} does. */
    public void kill() {
        process.toHandle().destroyForcibly();
        process.onExit().join();
    }

    @Override
    public void close() {
        process.toHandle().destroy();
        process.onExit().join();
    }
}
