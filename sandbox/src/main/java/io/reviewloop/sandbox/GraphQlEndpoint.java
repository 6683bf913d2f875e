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
import io.reviewloop.sandbox.Faults.Fault;
import java.io.IOException;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** {@code POST /api/graphql}: the token, the budget and the faults, around the schema. */
final class GraphQlEndpoint implements HttpHandler {
    private final World world;
    private final GraphQL graphQl;
    private final Callers callers;
    private final Faults faults;
    private final Map<String, Document> validated = new ConcurrentHashMap<>();

    GraphQlEndpoint(World world, GraphQLSchema schema, Callers callers, Faults faults) {
        this.world = world;
        this.callers = callers;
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
        Request request = Exchanges.JSON.readValue(exchange.getRequestBody(), Request.class);
        Caller caller = callers.of(exchange).orElse(null);
        if (caller == null) {
            badCredentials(exchange);
            return;
        }
        if (caller.isSuspended()) {
            Exchanges.refuse(exchange, 403, FakeApp.SUSPENDED);
            return;
        }
        try {
            ExecutionInput input = ExecutionInput.newExecutionInput(request.query())
                    .variables(requireNonNullElse(request.variables(), Map.of()))
                    .graphQLContext(Map.of(Caller.class, caller))
                    .build();
            caller.rateLimit()
                    .bursts()
                    .admit(
                            exchange,
                            Bursts.Api.GRAPHQL,
                            Points.isMutation(document(input)),
                            () -> answer(exchange, input));
        } catch (ApiError e) {
            Exchanges.json(exchange, 200, Map.of("errors", List.of(e.toJson())));
        } catch (GraphQLException e) {
            Exchanges.json(exchange, 200, Map.of("errors", List.of(Map.of("message", String.valueOf(e.getMessage())))));
        }
    }

    private static RateLimit limitOf(ExecutionInput input) {
        return requireNonNull(input.getGraphQLContext().<Caller>get(Caller.class))
                .rateLimit();
    }

    private void answer(HttpExchange exchange, ExecutionInput input) throws IOException {
        RateLimit rateLimit = limitOf(input);
        RateLimit.Call call = Points.of(graphQl.getGraphQLSchema(), document(input), input.getVariables());
        HourlyBudget.Reading reading = rateLimit.spend(call);
        reading.showIn(exchange);
        if (!reading.allowed()) {
            throw new ApiError("RATE_LIMITED", "API rate limit exceeded for this user.");
        }
        if (Points.isMutation(document(input)) && !rateLimit.admitsWrite()) {
            // With no word on how long to wait, which GitHub does not always give.
            throw new ApiError("UNPROCESSABLE", "was submitted too quickly");
        }
        input.getGraphQLContext().put(HourlyBudget.Reading.class, reading);
        if (faults.isTooLarge(itemsAskedFor(input))) {
            throw new ApiError("RESOURCE_LIMITS_EXCEEDED", "Resource limits for this query exceeded.");
        }
        Fault fault = faults.chokes(input.getVariables()) ? Fault.TIME_OUT : faults.next(call.rootField());
        if (fault == null) {
            Exchanges.json(exchange, 200, execute(input));
        } else {
            fail(exchange, input, fault);
        }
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
            case BAD_GATEWAY -> Exchanges.page(exchange, 502, "Bad Gateway");
            case BAD_GATEWAY_AFTER_EFFECT -> {
                execute(input);
                Exchanges.page(exchange, 502, "Bad Gateway");
            }
            case TIME_OUT -> {
                execute(input);
                limitOf(input).timedOut();
                Exchanges.page(exchange, 504, "Gateway Time-out");
            }
            case RESET_AFTER_EFFECT -> {
                execute(input);
                exchange.close();
            }
            case UNAUTHORIZED -> badCredentials(exchange);
            case SECONDARY_LIMIT -> {
                exchange.getResponseHeaders().set("retry-after", "120");
                Exchanges.secondaryLimit(exchange, 403);
            }
            case FORBIDDEN -> throw new ApiError("FORBIDDEN", "Resource not accessible by personal access token");
            case PARTIAL, PARTLY_FORBIDDEN -> {
                Map<String, Object> result = execute(input);
                result.put(
                        "errors",
                        List.of(
                                fault == Fault.PARTIAL
                                        ? Map.of("message", "Something went wrong while executing your query.")
                                        : ApiError.notAccessible().toJson()));
                Exchanges.json(exchange, 200, result);
            }
            case HTML -> Exchanges.page(exchange, 200, "Sign in to the network");
        }
    }

    private static void badCredentials(HttpExchange exchange) throws IOException {
        Exchanges.refuse(exchange, 401, "Bad credentials");
    }

    private Map<String, Object> execute(ExecutionInput input) {
        ExecutionResult result;
        synchronized (world) {
            long start = System.nanoTime();
            result = graphQl.execute(input);
            limitOf(input).bursts().worked(Duration.ofNanos(System.nanoTime() - start));
        }
        Map<String, Object> json = new HashMap<>(result.toSpecification());
        json.computeIfPresent(
                "errors",
                (name, plain) -> result.getErrors().stream()
                        .map(GraphQlEndpoint::withType)
                        .toList());
        return json;
    }

    private static Map<String, Object> withType(GraphQLError error) {
        Map<String, Object> json = new HashMap<>(error.toSpecification());
        json.remove("extensions");
        if (error instanceof ExceptionWhileDataFetching failure && failure.getException() instanceof ApiError cause) {
            json.putAll(cause.toJson());
        }
        return json;
    }
}
