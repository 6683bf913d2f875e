package io.reviewloop.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;

/** The token's hourly budget of points. */
public final class RateLimit {
    public record Call(String rootField, int cost) {}

    record Reading(int cost, int limit, int remaining, Instant resetAt, boolean allowed) {}

    private final Clock clock;
    private final List<Call> calls = new ArrayList<>();
    private int limit = 5000;
    private int used;
    private Instant resetAt = Instant.MIN;

    RateLimit(Clock clock) {
        this.clock = clock;
    }

    public synchronized void setLimit(int pointsPerHour) {
        limit = pointsPerHour;
    }

    /** A fresh hour begins, with this many points. */
    public synchronized void startHour(int pointsPerHour) {
        limit = pointsPerHour;
        resetAt = Instant.MIN;
    }

    /** Another program with the same token spends all that is left. */
    public synchronized void exhaust() {
        startNewHourIfDue();
        used = limit;
    }

    /** Every GraphQL call so far, refused ones too. */
    public synchronized List<Call> calls() {
        return List.copyOf(calls);
    }

    synchronized Reading spend(Call call) {
        startNewHourIfDue();
        calls.add(call);
        boolean allowed = used < limit;
        used = Math.min(limit, used + call.cost());
        return new Reading(call.cost(), limit, limit - used, resetAt, allowed);
    }

    private void startNewHourIfDue() {
        if (!clock.instant().isBefore(resetAt)) {
            resetAt = clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofHours(1));
            used = 0;
        }
    }
}
