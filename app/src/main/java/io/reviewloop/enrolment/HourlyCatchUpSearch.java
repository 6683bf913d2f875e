package io.reviewloop.enrolment;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * An owner's hourly search of the last day, which finds changes that GitHub indexed very late. {@code continueFrom} is
 * where the last one was truncated, or the epoch.
 */
record HourlyCatchUpSearch(Instant lastAt, Instant continueFrom) {
    private static final Duration INTERVAL = Duration.ofHours(1);
    private static final Duration WINDOW = Duration.ofDays(1);

    boolean isDue(Instant now) {
        return !now.isBefore(lastAt.plus(INTERVAL));
    }

    Instant searchStart(Instant rulesActiveSince, Instant now) {
        return Collections.max(List.of(rulesActiveSince, continueFrom, now.minus(WINDOW)));
    }
}
