package io.reviewloop.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;

/** Simulates queries that lag behind writes, measured by the sandbox's clock. */
final class ReadLagSimulator {
    private record Write<T>(T value, Instant at) {}

    private final Clock clock;
    private volatile Duration duration = Duration.ZERO;

    ReadLagSimulator(Clock clock) {
        this.clock = clock;
    }

    void set(Duration value) {
        duration = value;
    }

    Instant now() {
        return clock.instant();
    }

    boolean isVisible(Instant writtenAt) {
        return duration.isZero() || !now().isBefore(writtenAt.plus(duration));
    }

    <T> LaggedValue<T> value(T initial) {
        return new LaggedValue<>(initial);
    }

    /** A value whose changes queries see late. They see the changes in order, and never go back to an earlier value. */
    final class LaggedValue<T> {
        private final Queue<Write<T>> pendingWrites = new ArrayDeque<>();
        private T shown;
        private T latest;

        private LaggedValue(T initial) {
            shown = initial;
            latest = initial;
        }

        synchronized void set(T value) {
            latest = value;
            pendingWrites.add(new Write<>(value, now()));
            catchUp();
        }

        synchronized T latest() {
            return latest;
        }

        synchronized T shown() {
            catchUp();
            return shown;
        }

        private void catchUp() {
            while (!pendingWrites.isEmpty() && isVisible(pendingWrites.element().at())) {
                shown = pendingWrites.remove().value();
            }
        }
    }
}
