package io.reviewloop.enrolment;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * The state of an owner's hourly search of the last day, which finds changes that GitHub's search indexed very late.
 *
 * @param continueFrom where the last such search was truncated, or the epoch if it was complete
 */
record HourlyCatchUpSearch(Instant lastAt, Instant continueFrom) {
    private static final Duration INTERVAL = Duration.ofHours(1);
    private static final Duration WINDOW = Duration.ofDays(1);

    boolean isDue(Instant now) {
        return !now.isBefore(lastAt.plus(INTERVAL));
    }

    /** Returns the time to search from, which is never before {@code rulesActiveSince}. */
    Instant searchStart(Instant rulesActiveSince, Instant now) {
        return Collections.max(List.of(rulesActiveSince, continueFrom, now.minus(WINDOW)));
    }
}
