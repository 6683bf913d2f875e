package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;

/** One credential's secondary rate limits, but for those on content. */
final class Bursts {
    enum Api {
        GRAPHQL,
        REST
    }

    interface Answering {
        void run() throws IOException;
    }

    private static final Duration MINUTE = Duration.ofMinutes(1);
    private static final int MOST_AT_ONCE = 100;
    private static final int POINTS_OF_A_WRITE = 5;

    private final Map<Api, Window> points;
    private final Window serverNanos;
    private int underWay;
    private int refusals;
    private boolean paceCounts = true;

    Bursts(Clock clock) {
        this.points = Map.of(Api.GRAPHQL, new Window(clock, MINUTE, 2000), Api.REST, new Window(clock, MINUTE, 900));
        this.serverNanos = new Window(clock, MINUTE, MINUTE.toNanos());
    }

    /** Has the call answered, unless it is one too many. GitHub need not say how long to wait, and so this does not. */
    void admit(HttpExchange exchange, Api api, boolean writes, Answering answering) throws IOException {
        if (!enter(api, writes ? POINTS_OF_A_WRITE : 1)) {
            Exchanges.secondaryLimit(exchange, 403);
            return;
        }
        try {
            answering.run();
        } finally {
            leave();
        }
    }

    private synchronized boolean enter(Api api, int cost) {
        Window minute = requireNonNull(points.get(api));
        boolean tooFast = !minute.hasRoomFor(cost) || (api == Api.GRAPHQL && !serverNanos.hasRoomFor(1));
        if (underWay == MOST_AT_ONCE || tooFast) {
            refusals++;
            return false;
        }
        if (paceCounts) {
            minute.add(cost);
        }
        underWay++;
        return true;
    }

    private synchronized void leave() {
        underWay--;
    }

    synchronized void worked(Duration time) {
        if (paceCounts) {
            serverNanos.add(time.toNanos());
        }
    }

    synchronized void countPace(boolean counts) {
        paceCounts = counts;
    }

    synchronized int refusals() {
        return refusals;
    }
}
