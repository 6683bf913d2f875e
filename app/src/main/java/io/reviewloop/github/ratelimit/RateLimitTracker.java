package io.reviewloop.github.ratelimit;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.RateLimitRegistry.LimitStatus;
import io.reviewloop.platform.Backoff;
import io.reviewloop.platform.database.TransactionAssertions;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicReference;
import java.util.regex.Pattern;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;
import org.springframework.http.HttpHeaders;

/**
 * Tracks a credential's rate limits and blocks all calls while a limit is in force, because continuing can get an
 * account banned. Other nodes learn of a block within a second, and of the remaining quota within ten.
 */
public final class RateLimitTracker {
    private static final Logger log = LoggerFactory.getLogger(RateLimitTracker.class);
    private static final Pattern NUMBER = Pattern.compile("\\d{1,12}");
    private static final Backoff DEFAULT_BACKOFF = new Backoff(Duration.ofMinutes(1));

    /** Only time resets the backoff. A success proves nothing, as a limit on creating content still allows reads. */
    private static final Duration BACKOFF_RESET_AFTER = Duration.ofMinutes(5);

    private static final double POLLING_SHARE = 0.6;
    private static final long DEFAULT_POINTS_PER_HOUR = 5000;
    private static final Duration REFRESH_INTERVAL = Duration.ofSeconds(1);
    private static final Duration REPORT_INTERVAL = Duration.ofSeconds(10);

    private final String credential;
    private final RateLimitRegistry rateLimits;
    private final Clock clock;
    private final AtomicReference<LimitStatus> known = new AtomicReference<>(LimitStatus.UNKNOWN);
    private final AtomicInteger consecutiveLimits = new AtomicInteger();
    private volatile Instant nextRefresh = Instant.MIN;
    private volatile Instant nextReport = Instant.MIN;

    public RateLimitTracker(String credential, RateLimitRegistry rateLimits, Clock clock) {
        this.credential = credential;
        this.rateLimits = rateLimits;
        this.clock = clock;
    }

    /** Must be called on the caller's thread before every call to GitHub's API. */
    public void requireNotLimited() {
        TransactionAssertions.requireNoTransaction("Calling GitHub");
        Instant heldUntil = currentStatus().heldUntil();
        if (clock.instant().isBefore(heldUntil)) {
            throw rateLimitedException(heldUntil);
        }
    }

    public void recordResponse(HttpHeaders headers) {

        updateStatus(exhaustedUntil(headers).orElse(Instant.EPOCH), headers);
    }

    public GitHubException recordLimit(HttpHeaders headers) {
        Instant now = clock.instant();

        Instant until = numericHeader(headers, "retry-after")
                .map(now::plusSeconds)
                .or(() -> exhaustedUntil(headers))
                .filter(now::isBefore)
                .orElseGet(() -> now.plus(DEFAULT_BACKOFF.after(countLimit(now))));
        updateStatus(until, headers);
        return rateLimitedException(currentStatus().heldUntil());
    }

    /** Returns the number of consecutive rate limit responses, including this one. */
    private int countLimit(Instant now) {
        Instant heldUntil = currentStatus().heldUntil();
        if (now.isAfter(heldUntil.plus(BACKOFF_RESET_AFTER))) {
            consecutiveLimits.set(0);
        }
        // Concurrent calls hit the same limit, so they count once and do not lengthen the wait.
        return now.isBefore(heldUntil) ? consecutiveLimits.get() : consecutiveLimits.incrementAndGet();
    }

    /** Empty if GitHub has not responded in the current rate limit window. */
    public Optional<ApiQuota> currentQuota() {
        return Optional.ofNullable(currentStatus().budget())
                .filter(latest -> latest.resetAt().isAfter(clock.instant()));
    }

    /** Returns how long polling must wait after spending these points, so that it leaves 40% of the hourly quota. */
    public Duration pollingDelayFor(int points) {
        return Duration.ofMillis(
                (long) Math.ceil(Duration.ofHours(1).toMillis() * points / (POLLING_SHARE * pointsPerHour())));
    }

    public long pointsPerHour() {
        ApiQuota latest = currentStatus().budget();
        return latest == null ? DEFAULT_POINTS_PER_HOUR : latest.limit();
    }

    public static boolean advisesWaiting(HttpHeaders headers) {
        return headers.containsHeader("retry-after") || exhaustedUntil(headers).isPresent();
    }

    private LimitStatus currentStatus() {
        if (!clock.instant().isBefore(nextRefresh)) {
            ignoreDatabaseFailure(() -> known.accumulateAndGet(rateLimits.limitStatus(credential), LimitStatus::merge));
            nextRefresh = clock.instant().plus(REFRESH_INTERVAL);
        }
        return requireNonNull(known.get());
    }

    private void updateStatus(Instant heldUntil, HttpHeaders headers) {
        Instant now = clock.instant();
        LimitStatus update = parseGraphQlQuota(headers)
                .map(points -> new LimitStatus(heldUntil, points, now))
                .orElse(new LimitStatus(heldUntil, null, Instant.EPOCH));
        LimitStatus all = known.accumulateAndGet(update, LimitStatus::merge);
        if (heldUntil.isAfter(now) || !now.isBefore(nextReport)) {
            nextReport = now.plus(REPORT_INTERVAL);
            ignoreDatabaseFailure(() -> rateLimits.report(credential, all));
        }
    }

    /** The node falls back on its local state, because throwing would lose a response that GitHub has sent. */
    private void ignoreDatabaseFailure(Runnable exchange) {
        try {
            exchange.run();
        } catch (DataAccessException e) {
            log.debug("The rate limit of {} cannot be shared with other nodes. {}", credential, e.getMessage());
        }
    }

    private static GitHubException rateLimitedException(Instant until) {
        String message = "GitHub's rate limit for this credential is reached. Calls resume after %s.";
        return new GitHubException(GitHubException.Kind.RATE_LIMITED, message.formatted(TextFormat.time(until)), until);
    }

    /** Ignores the separate REST quota. Reaching it blocks all calls, but planning uses only GraphQL points. */
    private static Optional<ApiQuota> parseGraphQlQuota(HttpHeaders headers) {
        if (!"graphql".equals(requireNonNullElse(headers.getFirst("x-ratelimit-resource"), "graphql"))) {
            return Optional.empty();
        }
        long limit = numericHeader(headers, "x-ratelimit-limit")
                .filter(given -> given > 0)
                .orElse(DEFAULT_POINTS_PER_HOUR);
        return numericHeader(headers, "x-ratelimit-remaining")
                .flatMap(remaining -> numericHeader(headers, "x-ratelimit-reset")
                        .map(reset -> new ApiQuota(remaining, limit, Instant.ofEpochSecond(reset))));
    }

    private static Optional<Instant> exhaustedUntil(HttpHeaders headers) {
        return numericHeader(headers, "x-ratelimit-remaining")
                .filter(remaining -> remaining == 0)
                .flatMap(none -> numericHeader(headers, "x-ratelimit-reset"))
                .map(Instant::ofEpochSecond);
    }

    private static Optional<Long> numericHeader(HttpHeaders headers, String name) {
        return Optional.ofNullable(headers.getFirst(name))
                .filter(NUMBER.asMatchPredicate())
                .map(Long::valueOf);
    }

    public Clock clock() {
        return clock;
    }
}
