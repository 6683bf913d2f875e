package io.reviewloop.github.ratelimit;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.ratelimit.RateLimitRegistry.Backlog;
import io.reviewloop.github.ratelimit.RateLimitRegistry.Waiter;
import io.reviewloop.github.ratelimit.RateLimitRegistry.WriteLease;
import io.reviewloop.github.ratelimit.RateLimitRegistry.WriteQueue;
import io.reviewloop.github.ratelimit.WritePacingRules.RetryLater;
import io.reviewloop.github.ratelimit.WritePacingRules.Verdict;
import io.reviewloop.github.ratelimit.WritePacingRules.WaitBriefly;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.CancellationException;
import java.util.function.Function;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DataAccessException;

/** Paces one credential's mutations across all nodes, as {@link WritePacingRules} decides. */
public record WritePacer(String credential, Limits limits, RateLimitRegistry rateLimits, Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(WritePacer.class);

    /** GitHub times out a call after ten seconds. A write that outlasts its lease only overlaps with the next one. */
    private static final Duration LEASE = Duration.ofSeconds(15);

    private static final Duration MAX_BLOCKING_WAIT = Duration.ofSeconds(3);
    private static final Duration MIN_SLEEP = Duration.ofMillis(20);
    private static final Duration BLOCKED_WAITER_GRACE = Duration.ofSeconds(1);
    private static final Duration SCHEDULED_WAITER_GRACE = Duration.ofSeconds(30);

    /** The limits on writes. If {@code gap} is zero, writes are not serialised and may overlap. */
    public record Limits(Duration gap, int perMinute, int perHour) {}

    /** Blocks for a short wait. For a longer one it returns when to retry, and keeps the place in the queue. */
    public Optional<RetryLater> runPaced(PullRequestRef ref, Runnable write) {
        var lease = UUID.randomUUID();
        Instant blockUntil = clock.instant().plus(MAX_BLOCKING_WAIT);
        Function<WriteQueue, Verdict> request = queue -> requestSlot(queue, ref, lease, blockUntil);
        Verdict verdict = rateLimits.withLockedWriteQueue(credential, request);
        while (verdict instanceof WaitBriefly wait) {
            sleepUntil(wait.at());
            verdict = rateLimits.withLockedWriteQueue(credential, request);
        }
        if (verdict instanceof RetryLater later) {
            return Optional.of(later);
        }
        try {
            write.run();
            return Optional.empty();
        } finally {
            release(lease);
        }
    }

    private Verdict requestSlot(WriteQueue queue, PullRequestRef ref, UUID lease, Instant blockUntil) {
        Instant now = clock.instant();
        Backlog backlog = queue.removeExpired(now.minus(WritePacingRules.HOUR), now);
        List<Waiter> waiters = backlog.waiters();
        var arrival = new Waiter(ref.repository().toLowerCase(Locale.ROOT), ref.number(), now, true, now);
        Waiter requester =
                waiters.stream().filter(arrival::isSamePullRequest).findFirst().orElse(arrival);
        boolean uncontended =
                waiters.isEmpty() && backlog.writeCount() < WritePacingRules.uncontendedWriteLimit(limits);
        Verdict verdict = new WritePacingRules(
                        limits, queue.writeLease(), uncontended ? List.of() : queue.writes(), waiters)
                .decide(requester, now, blockUntil);
        if (verdict instanceof WaitBriefly waitBriefly) {
            queue.putWaiter(requester.renewed(true, waitBriefly.at().plus(BLOCKED_WAITER_GRACE)));
        } else if (verdict instanceof RetryLater later) {
            queue.putWaiter(requester.renewed(false, later.at().plus(SCHEDULED_WAITER_GRACE)));
        } else {
            // Count the write now, because a node that crashes during the write could not count it afterwards.
            WriteLease taken = limits.gap().isZero() ? queue.writeLease() : new WriteLease(lease, now.plus(LEASE));
            queue.admit(requester, now, taken);
        }
        return verdict;
    }

    private void sleepUntil(Instant time) {
        long millis = Duration.between(clock.instant(), time).toMillis() + 1;
        try {
            Thread.sleep(Math.max(MIN_SLEEP.toMillis(), millis));
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while waiting to write");
        }
    }

    private void release(UUID lease) {
        if (limits.gap().isZero()) {
            return;
        }
        try {
            rateLimits.release(credential, lease, clock.instant().plus(limits.gap()));
        } catch (DataAccessException e) {
            // Only log this failure, so that it does not hide the outcome of the write.
            log.warn("The write lease could not be released, and will expire instead. {}", e.getMessage());
        }
    }
}
