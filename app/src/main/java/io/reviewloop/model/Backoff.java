package io.reviewloop.model;

import java.time.Duration;

/** Doubles from {@code initial} with each failure in a row. */
public record Backoff(Duration initial) {
    private static final int MOST_DOUBLINGS = 7;

    public Duration after(int failures) {
        return initial.multipliedBy(1L << Math.min(Math.max(failures - 1, 0), MOST_DOUBLINGS));
    }
}
