package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpHandler;
import java.io.IOException;
import java.util.List;

/** What holds for every REST call: a User-Agent, a version that exists, and its credential's limits. */
record RestGate(Callers callers, HttpHandler endpoint) implements HttpHandler {
    private static final String VERSION = "2022-11-28";

    @Override
    public void handle(HttpExchange exchange) throws IOException {
        // A call with an App's key or with a person's own token is charged to nobody here.
        RateLimit limit = callers.of(exchange).map(Caller::rateLimit).orElse(null);
        if (Exchanges.header(exchange, "User-Agent").isBlank()) {
            Exchanges.page(exchange, 403, "Request forbidden by administrative rules. It has no User-Agent header.");
        } else if (!List.of("", VERSION).contains(Exchanges.header(exchange, "X-GitHub-Api-Version"))) {
            Exchanges.refuse(exchange, 400, "That version of the API is not supported.");
        } else if (limit == null) {
            endpoint.handle(exchange);
        } else {
            boolean writes = !exchange.getRequestMethod().equals("GET");
            limit.bursts().admit(exchange, Bursts.Api.REST, writes, () -> charge(exchange, limit, writes));
        }
    }

    private void charge(HttpExchange exchange, RateLimit limit, boolean writes) throws IOException {
        HourlyBudget.Reading reading = limit.spendRequest();
        reading.showIn(exchange);
        if (!reading.allowed()) {
            Exchanges.refuse(exchange, 403, "API rate limit exceeded for this user.");
        } else if (writes && !limit.admitsWrite()) {
            Exchanges.secondaryLimit(exchange, 403);
        } else {
            endpoint.handle(exchange);
        }
    }
}
