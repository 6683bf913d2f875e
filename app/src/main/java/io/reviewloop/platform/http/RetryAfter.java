package io.reviewloop.platform.http;

import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Optional;

/** Reads the headers in which a server asks its client to wait. The caller must put an upper limit on the result. */
public final class RetryAfter {
    private RetryAfter() {}

    /** Reads {@code Retry-After}, which holds seconds or a date. A date that has passed means no wait. */
    public static Optional<Duration> parse(String header, Instant now) {
        return parseAmount(header, 1000).or(() -> parseDate(header, now));
    }

    /** Reads {@code retry-after-ms}, which some model providers send too. */
    public static Optional<Duration> parseMillis(String header) {
        return parseAmount(header, 1);
    }

    private static Optional<Duration> parseAmount(String header, int millisPerUnit) {
        return header.matches("\\d+(\\.\\d+)?")
                ? Optional.of(Duration.ofMillis((long) Math.ceil(Double.parseDouble(header) * millisPerUnit)))
                : Optional.empty();
    }

    private static Optional<Duration> parseDate(String header, Instant now) {
        try {
            Duration wait = Duration.between(now, ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME));
            return Optional.of(wait.isNegative() ? Duration.ZERO : wait);
        } catch (DateTimeParseException e) {
            return Optional.empty();
        }
    }
}
