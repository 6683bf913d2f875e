package io.reviewloop.sandbox;

import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.Queue;

/** How far queries lag behind writes, by the sandbox's clock. */
final class Lag {
    private record Write<T>(T value, Instant at) {}

    private final Clock clock;
    private volatile Duration duration = Duration.ZERO;

    Lag(Clock clock) {
        this.clock = clock;
    }

    void set(Duration value) {
        duration = value;
    }

    Instant now() {
        return clock.instant();
    }

    boolean shows(Instant writtenAt) {
        return duration.isZero() || !now().isBefore(writtenAt.plus(duration));
    }

    <T> Value<T> value(T initial) {
        return new Value<>(initial);
    }

    /** A value that queries show late. They show its changes in order, and never go back to an earlier one. */
    final class Value<T> {
        private final Queue<Write<T>> unshown = new ArrayDeque<>();
        private T shown;
        private T latest;

        private Value(T initial) {
            shown = initial;
            latest = initial;
        }

        synchronized void set(T value) {
            latest = value;
            unshown.add(new Write<>(value, now()));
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
            while (!unshown.isEmpty() && shows(unshown.element().at())) {
                shown = unshown.remove().value();
            }
        }
    }
}
