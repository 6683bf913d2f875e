package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Serves the log of an Actions job. The API redirects to a storage URL, which rejects a request that still carries
 * GitHub's token.
 */
public record JobLogEndpoint(SandboxState sandboxState, SandboxAuthenticator sandboxAuthenticator, FaultInjector faults)
        implements HttpHandler {
    /**
     * The name under which {@link FaultInjector} injects faults into this call. Every fault here is a secondary rate
     * limit.
     */
    public static final String CALL = "jobLog";

    private static final Pattern ROUTE = Pattern.compile("(/api/v3/repos/[^/]+/[^/]+/actions/jobs|/_logs)/(\\d+)/logs");

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        Matcher route = ROUTE.matcher(exchange.getRequestURI().getPath());
        FakeChecks.Run run = route.matches()
                ? sandboxState
                        .node("CR_" + route.group(2), FakeChecks.Run.class)
                        .orElse(null)
                : null;
        String authorization = exchange.getRequestHeaders().getFirst("Authorization");
        if (faults.next(CALL) != null) {
            exchange.getResponseHeaders().set("retry-after", "120");
            HttpExchanges.sendSecondaryLimit(exchange, 429);
        } else if (run != null && route.group(1).equals("/_logs") && authorization == null) {
            HttpExchanges.send(
                    exchange,
                    200,
                    "text/plain",
                    Stream.of(
                                    "Set up job",
                                    run.log(),
                                    "##[error]Process completed with exit code 1.",
                                    "Post job cleanup.")
                            .map(line -> "2026-12-01T12:00:00.0000000Z " + line + "\n")
                            .collect(joining())
                            .getBytes(UTF_8));
        } else if (run != null
                && !route.group(1).equals("/_logs")
                && sandboxAuthenticator
                        .authenticate(exchange)
                        .filter(caller -> caller.hasPermission("actions", "read")
                                && caller.canSee(sandboxState.repositoryOf(run)))
                        .isPresent()) {
            exchange.getResponseHeaders()
                    .set("Location", "%s/_logs/%s/logs".formatted(sandboxState.url(), route.group(2)));
            HttpExchanges.sendHtml(exchange, 302, "Found");
        } else if (authorization != null
                && sandboxAuthenticator.authenticate(exchange).isEmpty()) {
            HttpExchanges.sendError(exchange, 401, "Bad credentials");
        } else {
            HttpExchanges.sendError(exchange, 404, "Not Found");
        }
    }
}
