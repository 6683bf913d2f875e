package io.reviewloop.loop.insights;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.platform.Problem;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneOffset;
import org.jspecify.annotations.Nullable;

/**
 * Selects the loops that were first started from one day to another, both included, in UTC.
 *
 * @param repository null for all repositories
 */
public record InsightsFilter(@Nullable String repository, LocalDate from, LocalDate to) {
    private static final int DEFAULT_DAYS = 30;

    /** The period ends today, and is 30 days long, unless the dates say otherwise. */
    public static InsightsFilter of(
            @Nullable String repository, @Nullable LocalDate from, @Nullable LocalDate to, LocalDate today) {
        LocalDate last = requireFourDigitYear("to", requireNonNullElse(to, today));
        LocalDate first = from == null ? last.minusDays(DEFAULT_DAYS - 1) : requireFourDigitYear("from", from);
        if (first.isAfter(last)) {
            throw Problem.invalid(
                    "The period starts on %s, after its end on %s. Choose an earlier start.".formatted(first, last));
        }
        return new InsightsFilter(repository, first, last);
    }

    /** Java reads years that PostgreSQL cannot store. */
    private static LocalDate requireFourDigitYear(String name, LocalDate day) {
        if (day.getYear() < 1000 || day.getYear() > 9999) {
            throw Problem.invalid(
                    "\"%s\" is in the year %d. Give a year with four digits.".formatted(name, day.getYear()));
        }
        return day;
    }

    Instant start() {
        return from.atStartOfDay().toInstant(ZoneOffset.UTC);
    }

    Instant end() {
        return to.plusDays(1).atStartOfDay().toInstant(ZoneOffset.UTC);
    }
}
