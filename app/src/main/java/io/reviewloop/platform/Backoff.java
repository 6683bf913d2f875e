package io.reviewloop.platform;

import java.time.Duration;

/** A retry delay that starts at {@code initial} and doubles with each consecutive failure. */
public record Backoff(Duration initial) {
    private static final int MAX_DOUBLINGS = 7;

    public Duration after(int failures) {
        return initial.multipliedBy(1L << Math.min(Math.max(failures - 1, 0), MAX_DOUBLINGS));
    }
}
