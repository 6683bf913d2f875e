package io.reviewloop.worker.copilot;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.HookPayload;
import io.reviewloop.guard.policy.ToolCallEnvironment;
import io.reviewloop.worker.Worker.TaskFailedException;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.MessageDigest;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import tools.jackson.core.JacksonException;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/**
 * A loopback HTTP server that answers the guard hook of one Copilot CLI run. Its token is valid nowhere else, and it
 * works without the service. The CLI allows a call if a hook is slow or failed to load, so this class also verifies
 * that neither happened.
 */
final class GuardHookServer implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(GuardHookServer.class);
    private static final String LOOPBACK = "127.0.0.1";
    /** Well below the CLI's own timeout, so that a slow decision results in a denial. */
    private static final Duration DECISION_TIMEOUT = Duration.ofSeconds(20);

    private static final Duration CLI_HOOK_TIMEOUT = DECISION_TIMEOUT.multipliedBy(3);
    private static final int MAX_PAYLOAD_BYTES = 16 * 1024 * 1024;

    private final ToolCallGuard guard;
    private final ToolCaller caller;
    private final ToolCallEnvironment toolCallEnvironment;
    private final String authorization = "Bearer " + UUID.randomUUID();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Integer> checkedCallsByTool = new ConcurrentHashMap<>();
    private final List<GuardDenial> denials = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile boolean failed;

    GuardHookServer(ToolCallGuard guard, ToolCaller caller, ToolCallEnvironment toolCallEnvironment)
            throws IOException {
        this.guard = guard;
        this.caller = caller;
        this.toolCallEnvironment = toolCallEnvironment;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::handleRequest);
        server.start();
    }

    void installIn(CopilotHome home) throws IOException {
        Files.write(
                Files.createDirectories(home.path().resolve("hooks")).resolve("guard.json"),
                JsonMapper.shared()
                        .writeValueAsBytes(Map.of(
                                "version",
                                1,
                                "hooks",
                                Map.of("sessionStart", hookConfig("/start"), "preToolUse", hookConfig("/call")))));
    }

    private List<Object> hookConfig(String path) {
        return List.of(Map.of(
                "type", "http",
                "url", "http://%s:%d%s".formatted(LOOPBACK, server.getAddress().getPort(), path),
                "headers", Map.of("Authorization", authorization),
                "timeoutSec", CLI_HOOK_TIMEOUT.toSeconds()));
    }

    /** Adds the variables that the CLI needs to reach a hook on loopback without going through a proxy. */
    static Map<String, String> withLoopbackAccess(Map<String, String> given) {
        Map<String, String> variables = new HashMap<>(given);
        variables.put("COPILOT_HOOK_ALLOW_LOCALHOST", "1");
        String direct = Stream.of(given.get("no_proxy"), given.get("NO_PROXY"), LOOPBACK)
                .filter(Objects::nonNull)
                .distinct()
                .collect(Collectors.joining(","));
        if (!direct.startsWith("*,")) {
            variables.putAll(Map.of("no_proxy", direct, "NO_PROXY", direct));
        }
        return variables;
    }

    private void handleRequest(HttpExchange exchange) throws IOException {
        try (exchange) {
            String offered = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
            if (!MessageDigest.isEqual(offered.getBytes(UTF_8), authorization.getBytes(UTF_8))) {
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            String payload = new String(exchange.getRequestBody().readNBytes(MAX_PAYLOAD_BYTES), UTF_8);
            Optional<String> reason =
                    exchange.getRequestURI().getPath().equals("/start") ? Optional.empty() : decideInTime(payload);
            byte[] body = reason.map(why -> HookPayload.denial(why).toString())
                    .orElse("{}")
                    .getBytes(UTF_8);
            exchange.getResponseHeaders().set("Content-Type", "application/json");
            exchange.sendResponseHeaders(200, body.length);
            exchange.getResponseBody().write(body);
        }
    }

    private Optional<String> decideInTime(String payload) {
        try {
            return CompletableFuture.supplyAsync(() -> decide(payload), threads)
                    .orTimeout(DECISION_TIMEOUT.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            failed = true;
            log.warn("The guard could not decide on a tool call, and denied it.", e.getCause());
            return Optional.of("ReviewLoop's guard could not decide on this call.");
        }
    }

    private Optional<String> decide(String text) {
        HookPayload payload =
                HookPayload.read(parse(text), GuardHookServer::parse).orElseThrow();
        Optional<GuardDenial> refusal = guard.check(caller, payload.inspect(toolCallEnvironment));
        refusal.ifPresent(denials::add);
        checkedCallsByTool.merge(payload.tool(), 1, Integer::sum);
        return refusal.map(GuardDenial::message);
    }

    private static JsonNode parse(String text) {
        try {
            return JsonMapper.shared().readTree(text);
        } catch (JacksonException notJson) {
            return JsonMapper.shared().missingNode();
        }
    }

    /**
     * Matches a tool call that the CLI has finished with a guard decision. Returns an error message if the guard did
     * not decide on the call.
     */
    Optional<String> verifyCallWasChecked(String tool) {
        if (failed) {
            return Optional.of("The guard could not decide on a tool call; the service's log says why.");
        }
        return checkedCallsByTool.merge(tool, -1, Integer::sum) < 0
                ? Optional.of("Copilot CLI made a tool call that did not pass the guard, so its work is not used.")
                : Optional.empty();
    }

    /**
     * Checks the transcript, which is the only evidence that the hook was loaded and that each of its responses
     * arrived.
     */
    void verifyTranscript(CopilotHome home) throws TaskFailedException, IOException {
        List<JsonNode> hookEndEvents = new ArrayList<>();
        for (Path transcript : home.transcripts()) {
            try (Stream<String> lines = Files.lines(transcript, ISO_8859_1)) {
                lines.filter(line -> line.contains("\"hook.end\""))
                        .map(GuardHookServer::parse)
                        .filter(event -> event.path("type").stringValue("").equals("hook.end"))
                        .forEach(event -> hookEndEvents.add(event.path("data")));
            }
        }
        if (hookEndEvents.stream()
                .noneMatch(end -> end.path("hookType").stringValue("").equals("sessionStart"))) {
            throw new TaskFailedException(
                    "Copilot CLI did not load the guard's hook, so its work is not used. Check that its version has hooks, and that no policy turns them off.");
        }
        if (failed
                || !hookEndEvents.stream().allMatch(end -> end.path("success").booleanValue(false))) {
            throw new TaskFailedException("The guard's hook failed or timed out, so Copilot CLI's work is not used.");
        }
    }

    List<GuardDenial> denials() {
        return List.copyOf(denials);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
