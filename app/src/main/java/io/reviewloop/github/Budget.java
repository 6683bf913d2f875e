package io.reviewloop.github;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.ledger.TransactionGuard;
import io.reviewloop.model.Allowances;
import io.reviewloop.model.Allowances.Standing;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.Backoff;
import io.reviewloop.model.Prose;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;

/**
 * Remembers a credential's rate limits, and lets no call out while one is in force: pressing on can get an account
 * banned. Other nodes learn of a hold within a second, and of the budget within ten.
 */
final class Budget {
    private static final Logger log = LoggerFactory.getLogger(Budget.class);
    private static final Backoff WITHOUT_ADVICE = new Backoff(Duration.ofMinutes(1));

    /** An answer does not show that a limit is over: one on content lets every read through. Only time without one does. */
    private static final Duration CALM = Duration.ofMinutes(5);

    private static final double SHARE_FOR_WATCHING = 0.6;
    private static final long USUAL_POINTS_PER_HOUR = 5000;
    private static final Duration BETWEEN_LOOKS = Duration.ofSeconds(1);
    private static final Duration BETWEEN_REPORTS = Duration.ofSeconds(10);

    private final String credential;
    private final Allowances allowances;
    private final Clock clock;
    private final AtomicReference<Standing> known = new AtomicReference<>(Standing.UNKNOWN);
    private final AtomicInteger limitedInARow = new AtomicInteger();
    private volatile Instant nextLook = Instant.MIN;
    private volatile Instant nextReport = Instant.MIN;

    Budget(String credential, Allowances allowances, Clock clock) {
        this.credential = credential;
        this.allowances = allowances;
        this.clock = clock;
    }

    /** Comes before every call to GitHub's API, on the caller's thread. */
    void check() {
        TransactionGuard.requireNoTransaction("Calling GitHub");
        Instant heldUntil = standing().heldUntil();
        if (clock.instant().isBefore(heldUntil)) {
            throw held(heldUntil);
        }
    }

    void answered(HttpHeaders headers) {

        learn(emptyUntil(headers).orElse(Instant.EPOCH), headers);
    }

    GitHubException limited(HttpHeaders headers) {
        Instant now = clock.instant();

        learn(
                number(headers, "retry-after")
                        .map(now::plusSeconds)
                        .or(() -> emptyUntil(headers))
                        .filter(now::isBefore)
                        .orElseGet(() -> now.plus(WITHOUT_ADVICE.after(countLimit(now)))),
                headers);
        return held(standing().heldUntil());
    }

    /** How many have come in a row, with this one. */
    private int countLimit(Instant now) {
        Instant heldUntil = standing().heldUntil();
        if (now.isAfter(heldUntil.plus(CALM))) {
            limitedInARow.set(0);
        }
        // Calls that were under way together meet the same limit, which is no reason to wait longer.
        return now.isBefore(heldUntil) ? limitedInARow.get() : limitedInARow.incrementAndGet();
    }

    Optional<ApiBudget> reading() {
        return Optional.ofNullable(standing().budget())
                .filter(latest -> latest.resetAt().isAfter(clock.instant()));
    }

    /** The time over which watching may spend these points, if it is to spend its share evenly. */
    Duration timeToEarn(int points) {
        return Duration.ofMillis(
                (long) Math.ceil(Duration.ofHours(1).toMillis() * points / (SHARE_FOR_WATCHING * pointsPerHour())));
    }

    long pointsPerHour() {
        ApiBudget latest = standing().budget();
        return latest == null ? USUAL_POINTS_PER_HOUR : latest.limit();
    }

    static boolean advisesWaiting(HttpHeaders headers) {
        return headers.containsHeader("retry-after") || emptyUntil(headers).isPresent();
    }

    private Standing standing() {
        if (!clock.instant().isBefore(nextLook)) {
            share(() -> known.accumulateAndGet(allowances.standing(credential), Standing::and));
            nextLook = clock.instant().plus(BETWEEN_LOOKS);
        }
        return requireNonNull(known.get());
    }

    private void learn(Instant heldUntil, HttpHeaders headers) {
        Instant now = clock.instant();
        Standing news = pointsIn(headers)
                .map(points -> new Standing(heldUntil, points, now))
                .orElse(new Standing(heldUntil, null, Instant.EPOCH));
        Standing all = known.accumulateAndGet(news, Standing::and);
        if (heldUntil.isAfter(now) || !now.isBefore(nextReport)) {
            nextReport = now.plus(BETWEEN_REPORTS);
            share(() -> allowances.report(credential, all));
        }
    }

    /** Without the database a node goes by what it knows. Failing would lose an answer that GitHub has given. */
    private void share(Runnable exchange) {
        try {
            exchange.run();
        } catch (DataAccessException e) {
            log.debug("The rate limit of {} cannot be shared. {}", credential, e.getMessage());
        }
    }

    private static GitHubException held(Instant until) {
        return new GitHubException(
                GitHubException.Kind.RATE_LIMITED,
                "GitHub's rate limit for this credential is reached. Calls go on after %s."
                        .formatted(Prose.time(until)),
                until);
    }

    /** REST has an allowance of its own. Its limits hold every call back, but its figures are not the points that we plan by. */
    private static Optional<ApiBudget> pointsIn(HttpHeaders headers) {
        if (!requireNonNullElse(headers.getFirst("x-ratelimit-resource"), "graphql")
                .equals("graphql")) {
            return Optional.empty();
        }
        long limit =
                number(headers, "x-ratelimit-limit").filter(given -> given > 0).orElse(USUAL_POINTS_PER_HOUR);
        return number(headers, "x-ratelimit-remaining")
                .flatMap(remaining -> number(headers, "x-ratelimit-reset")
                        .map(reset -> new ApiBudget(remaining, limit, Instant.ofEpochSecond(reset))));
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

    Clock clock() {
        return clock;
    }
}
