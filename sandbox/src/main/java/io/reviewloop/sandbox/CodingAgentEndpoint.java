package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.reviewloop.sandbox.FaultInjector.Fault;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** Serves the coding agent's tasks API at {@code /api/v3/agents/repos/OWNER/REPO/tasks}. */
public final class CodingAgentEndpoint implements HttpHandler {
    /** The names under which {@link FaultInjector} injects faults into this endpoint's calls. */
    public static final String START = "startAgentTask";

    public static final String READ = "readAgentTasks";

    private static final Pattern ROUTE =
            Pattern.compile("/api/v3/agents/repos/([\\w.-]+/[\\w.-]+)/tasks(?:/([\\w-]+))?");
    private static final JsonMapper REQUESTS = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private record Response(int status, Object body) {
        static Response error(int status, String message) {
            return new Response(status, Map.of("message", message));
        }
    }

    private final SandboxState sandboxState;
    private final SandboxAuthenticator sandboxAuthenticator;
    private final FaultInjector faults;
    private final Map<FakeRepository, FakeCodingAgent> agents = new ConcurrentHashMap<>();

    CodingAgentEndpoint(SandboxState sandboxState, SandboxAuthenticator sandboxAuthenticator, FaultInjector faults) {
        this.sandboxAuthenticator = sandboxAuthenticator;
        this.sandboxState = sandboxState;
        this.faults = faults;
    }

    FakeCodingAgent agentOf(FakeRepository repository) {
        return agents.computeIfAbsent(repository, key -> new FakeCodingAgent(sandboxState, key));
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();

        SandboxCaller caller = sandboxAuthenticator.authenticate(exchange).orElse(null);
        if (caller != null && caller.installation() != null) {
            send(exchange, Response.error(403, "Resource not accessible by integration"));
            return;
        }
        Fault fault = caller == null
                ? Fault.UNAUTHORIZED
                : faults.next(exchange.getRequestMethod().equals("POST") ? START : READ);
        if (fault == null) {
            send(exchange, response(exchange, body));
            return;
        }
        switch (fault) {
            case BAD_GATEWAY, PARTIAL, PARTLY_FORBIDDEN -> HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
            case BAD_GATEWAY_AFTER_EFFECT, TIME_OUT -> {
                response(exchange, body);
                HttpExchanges.sendHtml(exchange, fault == Fault.TIME_OUT ? 504 : 502, "Bad Gateway");
            }
            case RESET_AFTER_EFFECT -> {
                response(exchange, body);
                exchange.close();
            }
            case UNAUTHORIZED -> send(exchange, Response.error(401, "Bad credentials"));
            case SECONDARY_LIMIT -> {
                exchange.getResponseHeaders().set("retry-after", "120");
                HttpExchanges.sendSecondaryLimit(exchange, 403);
            }
            case FORBIDDEN -> send(exchange, Response.error(403, "Resource not accessible by personal access token"));
            case HTML -> HttpExchanges.sendHtml(exchange, 200, "Sign in to the network");
        }
    }

    private Response response(HttpExchange exchange, byte[] body) {
        Response notFound = Response.error(404, "Not Found");
        Matcher route = ROUTE.matcher(exchange.getRequestURI().getPath());
        FakeCodingAgent agent = route.matches()
                ? sandboxState.repository(route.group(1)).map(this::agentOf).orElse(null)
                : null;
        if (agent == null) {
            return notFound;
        }
        synchronized (sandboxState) {
            if (route.group(2) != null) {
                return agent.readAndAdvance(route.group(2))
                        .map(task -> new Response(200, task))
                        .orElse(notFound);
            }
            if (exchange.getRequestMethod().equals("POST")) {
                return agent.start(REQUESTS.readValue(body, FakeCodingAgent.Request.class))
                        .map(task -> new Response(201, task))
                        .orElse(Response.error(422, "Validation Failed"));
            }
            List<Map<String, Object>> page = HttpExchanges.pageOf(
                            exchange,
                            agent.list(Instant.parse(
                                    HttpExchanges.parameter(exchange, "since", Instant.EPOCH.toString()))))
                    .toList();
            return new Response(200, Map.of("tasks", page));
        }
    }

    private static void send(HttpExchange exchange, Response response) throws IOException {
        HttpExchanges.sendJson(exchange, response.status(), response.body());
    }
}
