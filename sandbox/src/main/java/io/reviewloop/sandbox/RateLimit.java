package io.reviewloop.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;

/** One credential's hourly budget of points, and its limits on writing. */
public final class RateLimit {

    public record Call(String rootField, int cost) {}

    record Reading(int cost, int limit, int remaining, Instant resetAt, boolean allowed) {}

    private final Clock clock;
    private final List<Call> calls = new ArrayList<>();
    private final Deque<Instant> minutesWrites = new ArrayDeque<>();
    private final Deque<Instant> hoursWrites = new ArrayDeque<>();
    private int limit = 5000;
    private boolean writesUnlimited;
    private int used;
    private Instant resetAt = Instant.MIN;

    RateLimit(Clock clock) {
        this.clock = clock;
    }

    /** For a run that packs hours of work into minutes. */
    public synchronized void liftWriteLimits() {
        writesUnlimited = true;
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

    /** GitHub takes 80 pieces of content a minute and 500 an hour, and every mutation may count as one. */
    synchronized boolean admitsWrite() {
        if (writesUnlimited) {
            return true;
        }
        Instant now = clock.instant();
        minutesWrites.removeIf(at -> !at.plusSeconds(60).isAfter(now));
        hoursWrites.removeIf(at -> !at.plusSeconds(3600).isAfter(now));
        if (minutesWrites.size() >= 80 || hoursWrites.size() >= 500) {
            return false;
        }
        minutesWrites.add(now);
        hoursWrites.add(now);
        return true;
    }

    private void startNewHourIfDue() {
        if (!clock.instant().isBefore(resetAt)) {
            resetAt = clock.instant().truncatedTo(ChronoUnit.SECONDS).plus(Duration.ofHours(1));
            used = 0;
        }
    }
}
