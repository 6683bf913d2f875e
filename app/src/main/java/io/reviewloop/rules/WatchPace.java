package io.reviewloop.rules;

import java.time.Duration;
import java.time.Instant;

/** Keeps the watch rules within their share of one credential's points. The points spent so far are earned by {@code paidUntil}. */
public record WatchPace(Instant paidUntil) {
    private static final double SHARE = 0.05;

    /** Reading may spend this far ahead, so that a webhook need not wait for the last search to be paid off. */
    private static final Duration CREDIT = Duration.ofMinutes(15);

    /** Searches give way to reading, but not for ever: they are what catches a lost webhook. */
    private static final Duration SEARCH_OVERDUE = Duration.ofMinutes(5);

    public boolean mayRead(Instant now) {
        return !paidUntil.isAfter(now.plus(CREDIT));
    }

    public boolean maySearch(Instant lastSearch, Instant now) {
        return !paidUntil.isAfter(now)
                || (mayRead(now) && lastSearch.plus(SEARCH_OVERDUE).isBefore(now));
    }

    public WatchPace after(int points, long pointsAnHour, Instant now) {
        long millis = (long) Math.ceil(Duration.ofHours(1).toMillis() / (SHARE * pointsAnHour));
        return new WatchPace((paidUntil.isAfter(now) ? paidUntil : now).plusMillis(points * millis));
    }
}
