package io.reviewloop.github;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.Backoff;
import io.reviewloop.model.Prose;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;

/** Remembers GitHub's rate limits, and lets no call out while one is in force: pressing on can get an account banned. */
final class Budget {
    private static final Backoff WITHOUT_ADVICE = new Backoff(Duration.ofMinutes(1));
    private static final double SHARE_FOR_WATCHING = 0.6;

    private final Clock clock;
    private long pointsPerHour = 5000;
    private Instant heldUntil = Instant.MIN;
    private int limitedInARow;
    private @Nullable ApiBudget reading;

    Budget(Clock clock) {
        this.clock = clock;
    }

    synchronized void check() {
        if (clock.instant().isBefore(heldUntil)) {
            throw held();
        }
    }

    synchronized void answered(HttpHeaders headers) {
        limitedInARow = 0;

        emptyUntil(headers).ifPresent(this::hold);
        note(headers);
    }

    /** REST has an allowance of its own. Its limits hold every call back, but its figures are not the points that we plan by. */
    private void note(HttpHeaders headers) {
        if (!requireNonNullElse(headers.getFirst("x-ratelimit-resource"), "graphql")
                .equals("graphql")) {
            return;
        }
        number(headers, "x-ratelimit-limit").filter(limit -> limit > 0).ifPresent(limit -> pointsPerHour = limit);
        number(headers, "x-ratelimit-remaining")
                .flatMap(remaining -> number(headers, "x-ratelimit-reset")
                        .map(reset -> new ApiBudget(remaining, pointsPerHour, Instant.ofEpochSecond(reset))))
                .ifPresent(latest -> reading = latest);
    }

    synchronized Optional<ApiBudget> reading() {
        return Optional.ofNullable(reading).filter(latest -> latest.resetAt().isAfter(clock.instant()));
    }

    synchronized GitHubException limited(HttpHeaders headers) {
        Instant now = clock.instant();
        note(headers);
        Duration guess = WITHOUT_ADVICE.after(++limitedInARow);
        hold(number(headers, "retry-after")
                .map(now::plusSeconds)
                .or(() -> emptyUntil(headers))
                .filter(now::isBefore)
                .orElse(now.plus(guess)));
        return held();
    }

    /** The time over which watching may spend these points, if it is to spend its share evenly. */
    synchronized Duration timeToEarn(int points) {
        return Duration.ofMillis(
                (long) Math.ceil(Duration.ofHours(1).toMillis() * points / (SHARE_FOR_WATCHING * pointsPerHour)));
    }

    static boolean advisesWaiting(HttpHeaders headers) {
        return headers.containsHeader("retry-after") || emptyUntil(headers).isPresent();
    }

    private void hold(Instant until) {
        heldUntil = until.isAfter(heldUntil) ? until : heldUntil;
    }

    private GitHubException held() {
        return new GitHubException(
                GitHubException.Kind.RATE_LIMITED,
                "GitHub's rate limit for this token is reached. Calls go on after %s.".formatted(Prose.time(heldUntil)),
                heldUntil);
    }

    private static Optional<Instant> emptyUntil(HttpHeaders headers) {
        return number(headers, "x-ratelimit-remaining")
                .filter(remaining -> remaining == 0)
                .flatMap(none -> number(headers, "x-ratelimit-reset"))
                .map(Instant::ofEpochSecond);
    }

    private static Optional<Long> number(HttpHeaders headers, String name) {
        return Optional.ofNullable(headers.getFirst(name))
                .filter(value -> value.matches("\\d{1,12}"))
                .map(Long::valueOf);
    }
}
