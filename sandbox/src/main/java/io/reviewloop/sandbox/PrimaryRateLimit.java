package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;

/** A primary rate limit: GraphQL points or REST requests per hour. The hour begins with the first call. */
final class PrimaryRateLimit {
    record Reading(String resource, int cost, int limit, int remaining, Instant resetAt, boolean allowed) {
        void writeHeaders(HttpExchange exchange) {
            Map.of("resource", resource, "limit", limit, "remaining", remaining, "reset", resetAt.getEpochSecond())
                    .forEach((name, value) ->
                            exchange.getResponseHeaders().set("x-ratelimit-" + name, String.valueOf(value)));
        }
    }

    private final Clock clock;
    private final String resource;
    private int limit = 5000;
    private int used;
    private Instant resetAt = Instant.MIN;

    PrimaryRateLimit(Clock clock, String resource) {
        this.clock = clock;
        this.resource = resource;
    }

    void setLimit(int perHour) {
        limit = perHour;
    }

    void endHour() {
        resetAt = Instant.MIN;
    }

    void exhaust() {
        spend(limit);
    }

    Reading spend(int cost) {
        if (!clock.instant().isBefore(resetAt)) {
            resetAt = clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofHours(1));
            used = 0;
        }
        boolean allowed = used < limit;
        used = Math.min(limit, used + cost);
        return new Reading(resource, cost, limit, limit - used, resetAt, allowed);
    }
}
