package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;

/** One credential's secondary rate limits, except the limits on creating content. */
final class SecondaryRateLimiter {
    enum Api {
        GRAPHQL,
        REST
    }

    interface RequestHandler {
        void run() throws IOException;
    }

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final int MAX_CONCURRENT_CALLS = 100;
    private static final int POINTS_PER_WRITE = 5;

    private final Map<Api, SlidingWindowLimit> points;
    private final SlidingWindowLimit serverNanos;
    private int inFlight;
    private int rejectedCalls;
    private boolean perMinuteLimitsEnabled = true;

    SecondaryRateLimiter(Clock clock) {
        this.points = Map.of(
                Api.GRAPHQL,
                new SlidingWindowLimit(clock, MINUTE, 2000),
                Api.REST,
                new SlidingWindowLimit(clock, MINUTE, 900));
        this.serverNanos = new SlidingWindowLimit(clock, MINUTE, MINUTE.toNanos());
    }

    /**
     * Handles the call unless it exceeds a limit. GitHub does not always say how long to wait, so a rejection has no
     * retry-after header.
     */
    void admit(HttpExchange exchange, Api api, boolean writes, RequestHandler handler) throws IOException {
        if (!enter(api, writes ? POINTS_PER_WRITE : 1)) {
            HttpExchanges.sendSecondaryLimit(exchange, 403);
            return;
        }
        try {
            handler.run();
        } finally {
            leave();
        }
    }

    private synchronized boolean enter(Api api, int cost) {
        SlidingWindowLimit minute = requireNonNull(points.get(api));
        boolean tooFast = !minute.hasRoomFor(cost) || (api == Api.GRAPHQL && !serverNanos.hasRoomFor(1));
        if (inFlight == MAX_CONCURRENT_CALLS || tooFast) {
            rejectedCalls++;
            return false;
        }
        if (perMinuteLimitsEnabled) {
            minute.add(cost);
        }
        inFlight++;
        return true;
    }

    private synchronized void leave() {
        inFlight--;
    }

    synchronized void recordServerTime(Duration time) {
        if (perMinuteLimitsEnabled) {
            serverNanos.add(time.toNanos());
        }
    }

    synchronized void setPerMinuteLimitsEnabled(boolean enabled) {
        perMinuteLimitsEnabled = enabled;
    }

    synchronized int rejectedCalls() {
        return rejectedCalls;
    }
}
