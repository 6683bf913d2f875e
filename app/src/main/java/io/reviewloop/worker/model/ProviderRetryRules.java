package io.reviewloop.worker.model;

import io.reviewloop.platform.Backoff;
import java.time.Duration;
import java.util.Objects;
import java.util.Optional;

/**
 * Decides whether a request is repeated within its task. A short wait keeps a conversation that is already paid for. A
 * long one is left to the loop, because a waiting task holds a work slot.
 */
final class ProviderRetryRules {
    private static final int MAX_RETRIES = 4;
    private static final Duration MAX_WAIT_PER_TASK = Duration.ofMinutes(2);
    private static final Backoff BACKOFF = new Backoff(Duration.ofSeconds(1));

    private ProviderRetryRules() {}

    /**
     * Returns the wait before the next try, or empty if the task fails.
     *
     * @param failures the consecutive failures of this request, including this one
     * @param waited how long the task has waited for the provider so far
     */
    static Optional<Duration> waitAfter(ProviderError error, int failures, Duration waited) {
        Duration wait = Objects.requireNonNullElse(error.retryAfter(), BACKOFF.after(failures));
        boolean retries = error.cause().isTransient()
                && failures <= MAX_RETRIES
                && waited.plus(wait).compareTo(MAX_WAIT_PER_TASK) <= 0;
        return retries ? Optional.of(wait) : Optional.empty();
    }
}
