package io.reviewloop.watch;

import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;

/**
 * Once an hour, an owner's search goes over the last day again, for changes that GitHub's index learnt of very late.
 *
 * @param continueFrom where the last one was cut short, or the epoch if it was not
 */
record WideSearch(Instant lastAt, Instant continueFrom) {
    private static final Duration EVERY = Duration.ofHours(1);
    private static final Duration WINDOW = Duration.ofDays(1);

    boolean isDue(Instant now) {
        return !now.isBefore(lastAt.plus(EVERY));
    }

    /** It never reaches back before {@code rulesBegan}. */
    Instant from(Instant rulesBegan, Instant now) {
        return Collections.max(List.of(rulesBegan, continueFrom, now.minus(WINDOW)));
    }
}
