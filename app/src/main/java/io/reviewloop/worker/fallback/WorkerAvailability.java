package io.reviewloop.worker.fallback;

import io.reviewloop.platform.Backoff;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Remembers that a worker was unavailable, so that tasks go past it instead of each waiting for its error. When the
 * delay is over, one task at a time tries the worker again.
 */
final class WorkerAvailability {
    private static final Backoff BACKOFF = new Backoff(Duration.ofMinutes(1));
    private static final Duration MAX_DELAY = Duration.ofMinutes(15);

    enum Turn {
        AVAILABLE,
        /** The caller tries the worker again for all tasks, and must call {@link #endRetry} afterwards. */
        RETRY,
        SKIP
    }

    record Outage(String reason, Instant since, int tries, Instant retryAt) {}

    private final Clock clock;
    private @Nullable Outage outage;
    private boolean retryIsRunning;

    WorkerAvailability(Clock clock) {
        this.clock = clock;
    }

    synchronized Turn takeTurn() {
        if (outage == null) {
            return Turn.AVAILABLE;
        }
        if (retryIsRunning || clock.instant().isBefore(outage.retryAt())) {
            return Turn.SKIP;
        }
        retryIsRunning = true;
        return Turn.RETRY;
    }

    synchronized void endRetry() {
        retryIsRunning = false;
    }

    /** Returns whether this starts an outage. Tasks that fail within one delay count as one try. */
    synchronized boolean markUnavailable(String reason) {
        Instant now = clock.instant();
        Outage previous = outage;
        if (previous == null || !now.isBefore(previous.retryAt())) {
            int tries = previous == null ? 1 : previous.tries() + 1;
            Duration delay = BACKOFF.after(tries);
            outage = new Outage(
                    reason,
                    previous == null ? now : previous.since(),
                    tries,
                    now.plus(delay.compareTo(MAX_DELAY) < 0 ? delay : MAX_DELAY));
        }
        return previous == null;
    }

    /** Returns whether this ends an outage. */
    synchronized boolean markAvailable() {
        boolean wasUnavailable = outage != null;
        outage = null;
        return wasUnavailable;
    }

    synchronized Optional<Outage> outage() {
        return Optional.ofNullable(outage);
    }
}
