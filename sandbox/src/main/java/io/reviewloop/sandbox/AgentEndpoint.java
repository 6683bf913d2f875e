package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import io.reviewloop.sandbox.Faults.Fault;
import java.io.IOException;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.json.JsonMapper;

/** The coding agent's tasks, at {@code /api/v3/agents/repos/OWNER/REPO/tasks}. */
public final class AgentEndpoint implements HttpHandler {
    /** The names of its calls, for {@link Faults}. */
    public static final String START = "startAgentTask";

    public static final String READ = "readAgentTasks";

    private static final Pattern ROUTE =
            Pattern.compile("/api/v3/agents/repos/([\\w.-]+/[\\w.-]+)/tasks(?:/([\\w-]+))?");
    private static final JsonMapper REQUESTS = JsonMapper.builder()
            .propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
            .build();

    private record Answer(int status, Object body) {
        static Answer error(int status, String message) {
            return new Answer(status, Map.of("message", message));
        }
    }

    private final World world;
    private final Callers callers;
    private final Faults faults;
    private final Map<FakeRepository, FakeAgent> agents = new ConcurrentHashMap<>();

    AgentEndpoint(World world, Callers callers, Faults faults) {
        this.callers = callers;
        this.world = world;
        this.faults = faults;
    }

    FakeAgent agentOf(FakeRepository repository) {
        return agents.computeIfAbsent(repository, key -> new FakeAgent(world, key));
    }

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        byte[] body = exchange.getRequestBody().readAllBytes();

        Caller caller = callers.of(exchange).orElse(null);
        if (caller != null && caller.installation() != null) {
            send(exchange, Answer.error(403, "Resource not accessible by integration"));
            return;
        }
        Fault fault = caller == null
                ? Fault.UNAUTHORIZED
                : faults.next(exchange.getRequestMethod().equals("POST") ? START : READ);
        if (fault == null) {
            send(exchange, answer(exchange, body));
            return;
        }
        switch (fault) {
            case BAD_GATEWAY, PARTIAL, PARTLY_FORBIDDEN -> Exchanges.page(exchange, 502, "Bad Gateway");
            case BAD_GATEWAY_AFTER_EFFECT, TIME_OUT -> {
                answer(exchange, body);
                Exchanges.page(exchange, fault == Fault.TIME_OUT ? 504 : 502, "Bad Gateway");
            }
            case RESET_AFTER_EFFECT -> {
                answer(exchange, body);
                exchange.close();
            }
            case UNAUTHORIZED -> send(exchange, Answer.error(401, "Bad credentials"));
            case SECONDARY_LIMIT -> {
                exchange.getResponseHeaders().set("retry-after", "120");
                Exchanges.secondaryLimit(exchange, 403);
            }
            case FORBIDDEN -> send(exchange, Answer.error(403, "Resource not accessible by personal access token"));
            case HTML -> Exchanges.page(exchange, 200, "Sign in to the network");
        }
    }

    private Answer answer(HttpExchange exchange, byte[] body) {
        Answer notFound = Answer.error(404, "Not Found");
        Matcher route = ROUTE.matcher(exchange.getRequestURI().getPath());
        FakeAgent agent = route.matches()
                ? world.repository(route.group(1)).map(this::agentOf).orElse(null)
                : null;
        if (agent == null) {
            return notFound;
        }
        synchronized (world) {
            if (route.group(2) != null) {
                return agent.look(route.group(2))
                        .map(task -> new Answer(200, task))
                        .orElse(notFound);
            }
            if (exchange.getRequestMethod().equals("POST")) {
                return agent.start(REQUESTS.readValue(body, FakeAgent.Request.class))
                        .map(task -> new Answer(201, task))
                        .orElse(Answer.error(422, "Validation Failed"));
            }
            List<Map<String, Object>> page = Exchanges.pageOf(
                            exchange,
                            agent.list(Instant.parse(Exchanges.parameter(exchange, "since", Instant.EPOCH.toString()))))
                    .toList();
            return new Answer(200, Map.of("tasks", page));
        }
    }

    private static void send(HttpExchange exchange, Answer answer) throws IOException {
        Exchanges.json(exchange, answer.status(), answer.body());
    }
}
