package io.reviewloop.enrolment;

import java.time.Duration;
import java.time.Instant;

/** Keeps the watch rules within their share of the API points, which covers what is spent by {@code paidUntil}. */
public record EnrolmentRateLimiter(Instant paidUntil) {
    private static final double SHARE = 0.05;

    /** Reads may spend this far ahead of the share, so that a webhook is not delayed by the cost of the last search. */
    private static final Duration MAX_ADVANCE = Duration.ofMinutes(15);

    /** Reads take priority over searches for at most this long, because only a search catches a lost webhook. */
    private static final Duration SEARCH_OVERDUE = Duration.ofMinutes(5);

    public boolean mayRead(Instant now) {
        return !paidUntil.isAfter(now.plus(MAX_ADVANCE));
    }

    public boolean maySearch(Instant lastSearch, Instant now) {
        return !paidUntil.isAfter(now)
                || (mayRead(now) && lastSearch.plus(SEARCH_OVERDUE).isBefore(now));
    }

    public EnrolmentRateLimiter after(int points, long pointsPerHour, Instant now) {
        long millis = (long) Math.ceil(Duration.ofHours(1).toMillis() / (SHARE * pointsPerHour));
        return new EnrolmentRateLimiter((paidUntil.isAfter(now) ? paidUntil : now).plusMillis(points * millis));
    }
}
