package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.reviewloop.workspace.confinement.ResourceWatchdog;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A loopback HTTP server through which one run of a worker's program reaches the verify tool and the guard's hook. The
 * token in its URL is valid nowhere else, and it works without the service's own web server.
 */
public final class TaskServer implements AutoCloseable {
    private static final String LOOPBACK = "127.0.0.1";
    private static final int MAX_REQUEST_BYTES = 16 * 1024 * 1024;
    /** A call that builds nothing uses no run, but it stops the task's clock. Endless calls would lift the timeout. */
    private static final int MAX_VERIFY_CALLS = 4 * VerifyTool.MAX_RUNS;

    private final @Nullable VerifyTool verifyTool;
    private final @Nullable UnaryOperator<String> hook;
    private final String secretPath = "/" + UUID.randomUUID();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final AtomicInteger verifyCalls = new AtomicInteger();
    private final HttpServer server;
    private volatile @Nullable RuntimeException verifyFailure;

    /** {@code hook} maps the JSON that a CLI sends before a tool call to the JSON of the guard's response. */
    public TaskServer(@Nullable VerifyTool verifyTool, @Nullable UnaryOperator<String> hook) throws IOException {
        this.verifyTool = verifyTool;
        this.hook = hook;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::handle);
        server.start();
    }

    /** Below this URL are {@code /verify}, {@code /mcp}, {@code /hook} and {@code /start}. Each takes a POST. */
    public String url() {
        return "http://%s:%d%s".formatted(LOOPBACK, server.getAddress().getPort(), secretPath);
    }

    /** Adds the variables that keep a program's requests to this server away from a proxy. */
    public static Map<String, String> withLoopbackAccess(Map<String, String> given) {
        Map<String, String> variables = new HashMap<>(given);
        String direct = Stream.of(given.get("no_proxy"), given.get("NO_PROXY"), LOOPBACK)
                .filter(Objects::nonNull)
                .distinct()
                .collect(Collectors.joining(","));
        if (!direct.startsWith("*,")) {
            variables.putAll(Map.of("no_proxy", direct, "NO_PROXY", direct));
        }
        return variables;
    }

    /**
     * Returns a launcher whose timeout leaves out the verify tool's time, and that closes this server when the program
     * ends. An exception of the verify tool ends the program, and is thrown on the task's own thread.
     */
    public ResourceWatchdog.Launcher launcher(String input, @Nullable Predicate<String> shouldContinue) {
        return (process, shouldKill) -> {
            try {
                var result = process.runWatched(
                        input.getBytes(UTF_8),
                        shouldContinue,
                        shouldKill.or(running -> verifyFailure != null),
                        () -> verifyTool == null ? Duration.ZERO : verifyTool.timeSpent());
                RuntimeException failure = verifyFailure;
                if (failure != null) {
                    throw failure;
                }
                return result;
            } finally {
                close();
            }
        };
    }

    private void handle(HttpExchange exchange) throws IOException {
        try (exchange) {
            String path = exchange.getRequestURI().getPath();
            int lastSlash = Math.max(0, path.lastIndexOf('/'));
            if (!MessageDigest.isEqual(path.substring(0, lastSlash).getBytes(UTF_8), secretPath.getBytes(UTF_8))) {
                exchange.sendResponseHeaders(404, -1);
            } else if (!exchange.getRequestMethod().equals("POST")) {
                exchange.sendResponseHeaders(405, -1);
            } else {
                respond(exchange, path.substring(lastSlash));
            }
        }
    }

    private void respond(HttpExchange exchange, String route) throws IOException {
        String request = new String(exchange.getRequestBody().readNBytes(MAX_REQUEST_BYTES), UTF_8);
        if (route.equals("/verify") && verifyTool != null) {
            send(exchange, "text/plain; charset=utf-8", verify() + "\n");
        } else if (route.equals("/hook") && hook != null) {
            send(exchange, "application/json", hook.apply(request));
        } else if (route.equals("/start")) {
            send(exchange, "application/json", "{}");
        } else if (route.equals("/mcp")) {
            Optional<String> response =
                    new TaskMcpHandler(verifyTool == null ? null : this::verify, hook).respondTo(request);
            if (response.isPresent()) {
                send(exchange, "application/json", response.get());
            } else {
                exchange.sendResponseHeaders(202, -1);
            }
        } else {
            exchange.sendResponseHeaders(404, -1);
        }
    }

    private String verify() {
        if (verifyCalls.incrementAndGet() > MAX_VERIFY_CALLS) {
            return "Nothing was built, because you have called this tool too often.";
        }
        try {
            return Objects.requireNonNull(verifyTool).run();
        } catch (RuntimeException e) {
            verifyFailure = e;
            return "The build was interrupted, and this task is being ended.";
        }
    }

    private static void send(HttpExchange exchange, String type, String text) throws IOException {
        byte[] body = text.getBytes(UTF_8);
        exchange.getResponseHeaders().set("Content-Type", type);
        exchange.sendResponseHeaders(200, body.length);
        exchange.getResponseBody().write(body);
    }

    /** Ends a build in progress and waits for it, because the caller is about to use the worktree. */
    @Override
    public void close() {
        if (threads.isShutdown()) {
            return;
        }
        server.stop(0);
        threads.shutdownNow();
        try {
            threads.awaitTermination(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
