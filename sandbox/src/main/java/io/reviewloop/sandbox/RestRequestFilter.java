package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.List;

/**
 * Checks what GitHub requires of every REST call: a User-Agent, a supported API version, and the credential's rate
 * limits.
 */
record RestRequestFilter(SandboxAuthenticator sandboxAuthenticator, HttpHandler endpoint) implements HttpHandler {
    private static final String VERSION = "2022-11-28";

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        // A call with an App's JWT or a signed-in person's own token is not rate limited here.
        FakeRateLimit limit = sandboxAuthenticator
                .authenticate(exchange)
                .map(SandboxCaller::rateLimit)
                .orElse(null);
        if (HttpExchanges.header(exchange, "User-Agent").isBlank()) {
            HttpExchanges.sendHtml(
                    exchange, 403, "Request forbidden by administrative rules. It has no User-Agent header.");
        } else if (!List.of("", VERSION).contains(HttpExchanges.header(exchange, "X-GitHub-Api-Version"))) {
            HttpExchanges.sendError(exchange, 400, "That version of the API is not supported.");
        } else if (limit == null) {
            endpoint.handle(exchange);
        } else {
            boolean writes = !exchange.getRequestMethod().equals("GET");
            limit.secondaryLimiter()
                    .admit(exchange, SecondaryRateLimiter.Api.REST, writes, () -> charge(exchange, limit, writes));
        }
    }

    private void charge(HttpExchange exchange, FakeRateLimit limit, boolean writes) throws IOException {
        PrimaryRateLimit.Reading reading = limit.spendRequest();
        reading.writeHeaders(exchange);
        if (!reading.allowed()) {
            HttpExchanges.sendError(exchange, 403, "API rate limit exceeded for this user.");
        } else if (writes && !limit.admitsWrite()) {
            HttpExchanges.sendSecondaryLimit(exchange, 403);
        } else {
            endpoint.handle(exchange);
        }
    }
}
