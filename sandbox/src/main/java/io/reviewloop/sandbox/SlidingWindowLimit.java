package io.reviewloop.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Deque;

/** Limits the total amount used in any period of a given length. */
final class SlidingWindowLimit {
    private record Use(Instant at, long amount) {}

    private final Clock clock;
    private final Duration length;
    private final long capacity;
    private final Deque<Use> uses = new ArrayDeque<>();
    private long used;

    SlidingWindowLimit(Clock clock, Duration length, long capacity) {
        this.clock = clock;
        this.length = length;
        this.capacity = capacity;
    }

    boolean hasRoomFor(long amount) {
        Instant start = clock.instant().minus(length);
        while (!uses.isEmpty() && !uses.getFirst().at().isAfter(start)) {
            used -= uses.removeFirst().amount();
        }
        return used + amount <= capacity;
    }

    void add(long amount) {
        uses.add(new Use(clock.instant(), amount));
        used += amount;
    }
}
