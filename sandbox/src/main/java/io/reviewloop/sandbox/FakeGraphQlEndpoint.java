package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import graphql.ExceptionWhileDataFetching;
import graphql.ExecutionInput;
import graphql.ExecutionResult;
import graphql.GraphQL;
import graphql.GraphQLError;
import graphql.GraphQLException;
import graphql.ParseAndValidate;
import graphql.execution.preparsed.PreparsedDocumentEntry;
import graphql.language.Document;
import graphql.schema.GraphQLSchema;
import io.reviewloop.sandbox.FaultInjector.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/**
 * Serves {@code POST /api/graphql}: checks the token, applies rate limits and injected faults, and executes the query.
 */
final class FakeGraphQlEndpoint implements HttpHandler {
    private static final int MAX_CACHED_COSTS = 200;

    private final SandboxState sandboxState;
    private final GraphQL graphQl;
    private final SandboxAuthenticator sandboxAuthenticator;
    private final FaultInjector faults;
    private final Map<String, Document> validated = new ConcurrentHashMap<>();
    private final Map<Request, FakeRateLimit.Call> costs = new ConcurrentHashMap<>();

    FakeGraphQlEndpoint(
            SandboxState sandboxState,
            GraphQLSchema schema,
            SandboxAuthenticator sandboxAuthenticator,
            FaultInjector faults) {
        this.sandboxState = sandboxState;
        this.sandboxAuthenticator = sandboxAuthenticator;
        this.faults = faults;
        this.graphQl = GraphQL.newGraphQL(schema)
                .preparsedDocumentProvider((input, parse) ->
                        CompletableFuture.completedFuture(new PreparsedDocumentEntry(document(input))))
                .build();
    }

    private Document document(ExecutionInput input) {
        return validated.computeIfAbsent(input.getQuery(), query -> {
            var result = ParseAndValidate.parseAndValidate(graphQl.getGraphQLSchema(), input);
            if (result.isFailure()) {
                throw new GraphQLException(result.getErrors().get(0).getMessage());
            }
            return result.getDocument();
        });
    }

    private record Request(String query, @Nullable Map<String, Object> variables) {}

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Request request = HttpExchanges.JSON.readValue(exchange.getRequestBody(), Request.class);
        SandboxCaller caller = sandboxAuthenticator.authenticate(exchange).orElse(null);
        if (caller == null) {
            badCredentials(exchange);
            return;
        }
        if (caller.isSuspended()) {
            HttpExchanges.sendError(exchange, 403, FakeApp.SUSPENDED);
            return;
        }
        try {
            ExecutionInput input = ExecutionInput.newExecutionInput(request.query())
                    .variables(requireNonNullElse(request.variables(), Map.of()))
                    .graphQLContext(Map.of(SandboxCaller.class, caller))
                    .build();
            caller.rateLimit()
                    .secondaryLimiter()
                    .admit(
                            exchange,
                            SecondaryRateLimiter.Api.GRAPHQL,
                            QueryCostCalculator.isMutation(document(input)),
                            () -> answer(exchange, input));
        } catch (FakeGraphQlException e) {
            HttpExchanges.sendJson(exchange, 200, Map.of("errors", List.of(e.toJson())));
        } catch (GraphQLException e) {
            HttpExchanges.sendJson(
                    exchange, 200, Map.of("errors", List.of(Map.of("message", String.valueOf(e.getMessage())))));
        }
    }

    private static FakeRateLimit limitOf(ExecutionInput input) {
        return requireNonNull(input.getGraphQLContext().<SandboxCaller>get(SandboxCaller.class))
                .rateLimit();
    }

    private void answer(HttpExchange exchange, ExecutionInput input) throws IOException {
        FakeRateLimit rateLimit = limitOf(input);
        FakeRateLimit.Call call = calculateCost(input);
        PrimaryRateLimit.Reading reading = rateLimit.spend(call);
        reading.writeHeaders(exchange);
        if (!reading.allowed()) {
            throw new FakeGraphQlException("RATE_LIMITED", "API rate limit exceeded for this user.");
        }
        if (QueryCostCalculator.isMutation(document(input)) && !rateLimit.admitsWrite()) {
            // The error does not say how long to wait, because GitHub's does not always say so.
            throw new FakeGraphQlException("UNPROCESSABLE", "was submitted too quickly");
        }
        input.getGraphQLContext().put(PrimaryRateLimit.Reading.class, reading);
        if (faults.isTooLarge(itemsAskedFor(input))) {
            throw new FakeGraphQlException("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.");
        }
        Fault fault = faults.timesOut(input.getVariables()) ? Fault.TIME_OUT : faults.next(call.rootField());
        if (fault == null) {
            HttpExchanges.sendJson(exchange, 200, execute(input));
        } else {
            fail(exchange, input, fault);
        }
    }

    /** Polls and snapshots repeat the same query, whose cost takes as long to calculate as its answer. */
    private FakeRateLimit.Call calculateCost(ExecutionInput input) {
        if (costs.size() > MAX_CACHED_COSTS) {
            costs.clear();
        }
        return costs.computeIfAbsent(
                new Request(input.getQuery(), input.getVariables()),
                request -> QueryCostCalculator.calculate(
                        graphQl.getGraphQLSchema(), document(input), input.getVariables()));
    }

    private static int itemsAskedFor(ExecutionInput input) {
        if (input.getVariables().get("ids") instanceof List<?> ids) {
            return ids.size();
        }
        if (input.getVariables().get("pageSize") instanceof Integer size) {
            return size;
        }
        if (input.getQuery().contains("$pageSize")) {
            return 100;
        }
        // A query for several repositories has numbered variables for each.
        return (int) input.getVariables().keySet().stream()
                .filter(name -> name.matches("owner\\d+"))
                .count();
    }

    private void fail(HttpExchange exchange, ExecutionInput input, Fault fault) throws IOException {
        switch (fault) {
            case BAD_GATEWAY -> HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
            case BAD_GATEWAY_AFTER_EFFECT -> {
                execute(input);
                HttpExchanges.sendHtml(exchange, 502, "Bad Gateway");
            }
            case TIME_OUT -> {
                execute(input);
                limitOf(input).chargeTimeOut();
                HttpExchanges.sendHtml(exchange, 504, "Gateway Time-out");
            }
            case RESET_AFTER_EFFECT -> {
                execute(input);
                exchange.close();
            }
            case UNAUTHORIZED -> badCredentials(exchange);
            case SECONDARY_LIMIT -> {
                exchange.getResponseHeaders().set("retry-after", "120");
                HttpExchanges.sendSecondaryLimit(exchange, 403);
            }
            case FORBIDDEN ->
                throw new FakeGraphQlException("FORBIDDEN", "Resource not accessible by personal access token");
            case PARTIAL, PARTLY_FORBIDDEN -> {
                Map<String, Object> result = execute(input);
                result.put(
                        "errors",
                        List.of(
                                fault == Fault.PARTIAL
                                        ? Map.of("message", "Something went wrong while executing your query.")
                                        : FakeGraphQlException.notAccessible().toJson()));
                HttpExchanges.sendJson(exchange, 200, result);
            }
            case HTML -> HttpExchanges.sendHtml(exchange, 200, "Sign in to the network");
        }
    }

    private static void badCredentials(HttpExchange exchange) throws IOException {
        HttpExchanges.sendError(exchange, 401, "Bad credentials");
    }

    private Map<String, Object> execute(ExecutionInput input) {
        ExecutionResult result;
        synchronized (sandboxState) {
            long start = System.nanoTime();
            result = graphQl.execute(input);
            limitOf(input).secondaryLimiter().recordServerTime(Duration.ofNanos(System.nanoTime() - start));
        }
        Map<String, Object> json = new HashMap<>(result.toSpecification());
        json.computeIfPresent(
                "errors",
                (name, plain) -> result.getErrors().stream()
                        .map(FakeGraphQlEndpoint::withType)
                        .toList());
        return json;
    }

    private static Map<String, Object> withType(GraphQLError error) {
        Map<String, Object> json = new HashMap<>(error.toSpecification());
        json.remove("extensions");
        if (error instanceof ExceptionWhileDataFetching failure
                && failure.getException() instanceof FakeGraphQlException cause) {
            json.putAll(cause.toJson());
        }
        return json;
    }
}
