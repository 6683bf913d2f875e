package io.reviewloop.worker;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import io.reviewloop.guard.Gatekeeper;
import io.reviewloop.guard.HookPayload;
import io.reviewloop.guard.Site;
import io.reviewloop.model.Caller;
import io.reviewloop.model.Refusal;
import io.reviewloop.worker.Worker.Failure;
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
 * The guard's end of one run's hook: a listener on loopback that lives as long as the run. Its token opens nothing else,
 * and it needs no service. The CLI lets a call through when a hook is slow or did not load, so this also keeps the
 * evidence that neither happened.
 */
final class GuardHook implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(GuardHook.class);
    private static final String LOOPBACK = "127.0.0.1";
    /** Well within the CLI's own limit, so that slowness ends in a denial. */
    private static final Duration PATIENCE = Duration.ofSeconds(20);

    private static final Duration TIMEOUT = PATIENCE.multipliedBy(3);
    private static final int LARGEST_PAYLOAD = 16 * 1024 * 1024;

    private final Gatekeeper gatekeeper;
    private final Caller caller;
    private final Site site;
    private final String authorization = "Bearer " + UUID.randomUUID();
    private final ExecutorService threads = Executors.newCachedThreadPool();
    private final Map<String, Integer> heard = new ConcurrentHashMap<>();
    private final List<Refusal> refusals = new CopyOnWriteArrayList<>();
    private final HttpServer server;
    private volatile boolean failed;

    GuardHook(Gatekeeper gatekeeper, Caller caller, Site site) throws IOException {
        this.gatekeeper = gatekeeper;
        this.caller = caller;
        this.site = site;
        server = HttpServer.create(new InetSocketAddress(InetAddress.getByAddress(new byte[] {127, 0, 0, 1}), 0), 0);
        server.setExecutor(threads);
        server.createContext("/", this::answer);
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
                                Map.of("sessionStart", entry("/start"), "preToolUse", entry("/call")))));
    }

    private List<Object> entry(String path) {
        return List.of(Map.of(
                "type", "http",
                "url", "http://%s:%d%s".formatted(LOOPBACK, server.getAddress().getPort(), path),
                "headers", Map.of("Authorization", authorization),
                "timeoutSec", TIMEOUT.toSeconds()));
    }

    /** What the CLI needs to reach a hook on loopback, and to reach it past any proxy. */
    static Map<String, String> reachable(Map<String, String> given) {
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

    private void answer(HttpExchange exchange) throws IOException {
        try (exchange) {
            String offered = String.valueOf(exchange.getRequestHeaders().getFirst("Authorization"));
            if (!MessageDigest.isEqual(offered.getBytes(UTF_8), authorization.getBytes(UTF_8))) {
                exchange.sendResponseHeaders(401, -1);
                return;
            }
            String payload = new String(exchange.getRequestBody().readNBytes(LARGEST_PAYLOAD), UTF_8);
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
                    .orTimeout(PATIENCE.toSeconds(), TimeUnit.SECONDS)
                    .join();
        } catch (CompletionException e) {
            failed = true;
            log.warn("The guard could not decide on a tool call, and denied it.", e.getCause());
            return Optional.of("ReviewLoop's guard could not decide on this call.");
        }
    }

    private Optional<String> decide(String text) {
        HookPayload payload = HookPayload.read(parse(text), GuardHook::parse).orElseThrow();
        Optional<Refusal> refusal = gatekeeper.check(caller, payload.inspect(site));
        refusal.ifPresent(refusals::add);
        heard.merge(payload.tool(), 1, Integer::sum);
        return refusal.map(Refusal::message);
    }

    private static JsonNode parse(String text) {
        try {
            return JsonMapper.shared().readTree(text);
        } catch (JacksonException notJson) {
            return JsonMapper.shared().missingNode();
        }
    }

    /** Ticks off a call that the CLI has finished, and says what is wrong if the guard did not decide on it. */
    Optional<String> account(String tool) {
        if (failed) {
            return Optional.of("The guard could not decide on a tool call; the service's log says why.");
        }
        return heard.merge(tool, -1, Integer::sum) < 0
                ? Optional.of("Copilot CLI made a tool call that did not pass the guard, so its work is not used.")
                : Optional.empty();
    }

    /** Only the transcript shows whether the hook was loaded, and whether each of its answers arrived. */
    void confirm(CopilotHome home) throws Failure, IOException {
        List<JsonNode> ends = new ArrayList<>();
        for (Path transcript : home.transcripts()) {
            try (Stream<String> lines = Files.lines(transcript, ISO_8859_1)) {
                lines.filter(line -> line.contains("\"hook.end\""))
                        .map(GuardHook::parse)
                        .filter(event -> event.path("type").stringValue("").equals("hook.end"))
                        .forEach(event -> ends.add(event.path("data")));
            }
        }
        if (ends.stream().noneMatch(end -> end.path("hookType").stringValue("").equals("sessionStart"))) {
            throw new Failure(
                    "Copilot CLI did not load the guard's hook, so its work is not used. Check that its version has hooks, and that no policy turns them off.");
        }
        if (failed || !ends.stream().allMatch(end -> end.path("success").booleanValue(false))) {
            throw new Failure("The guard's hook failed or timed out, so Copilot CLI's work is not used.");
        }
    }

    List<Refusal> refusals() {
        return List.copyOf(refusals);
    }

    @Override
    public void close() {
        server.stop(0);
        threads.shutdown();
    }
}
