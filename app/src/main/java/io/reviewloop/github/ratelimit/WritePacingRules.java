package io.reviewloop.github.ratelimit;

import static java.util.Comparator.comparing;

import io.reviewloop.github.ratelimit.RateLimitRegistry.Waiter;
import io.reviewloop.github.ratelimit.RateLimitRegistry.Write;
import io.reviewloop.github.ratelimit.RateLimitRegistry.WriteLease;
import io.reviewloop.platform.messages.TextFormat;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * Decides when a pull request may write to GitHub. The repository with the fewest of the last hour's {@code writes},
 * which are oldest first, goes first, and within it the pull request that has waited longest. Each waiter gets the time
 * of its own place in that order, so that they do not all retry at once.
 */
public record WritePacingRules(
        WritePacer.Limits limits, WriteLease writeLease, List<Write> writes, List<Waiter> waiters) {
    static final Duration HOUR = Duration.ofHours(1);

    private static final Duration MINUTE = Duration.ofMinutes(1);

    /** Limits how many waiters may wait in place, because each one blocks a thread. */
    private static final int MAX_BLOCKED_THREADS = 4;

    /** A repository counts as busy once its writes exceed the hourly limit divided by this number. */
    private static final int BUSY_SHARE_DIVISOR = 20;

    /** Each is named after its setting. */
    enum Limit {
        WRITE_GAP,
        WRITES_PER_MINUTE,
        WRITES_PER_HOUR
    }

    sealed interface Verdict {}

    record WriteNow() implements Verdict {}

    /** The wait is short enough to block the thread for. */
    record WaitBriefly(Instant at) implements Verdict {}

    public record RetryLater(Instant at, Limit limit) implements Verdict {
        public String message() {
            return "Waiting for a turn to write, within reviewloop.github.%s. It comes at about %s."
                    .formatted(limit.name().toLowerCase(Locale.ROOT).replace('_', '-'), TextFormat.time(at));
        }
    }

    private record Slot(Instant at, Limit limit) {
        Slot notBefore(Instant other, Limit because) {
            return other.isAfter(at) ? new Slot(other, because) : this;
        }
    }

    private record RankedWaiter(Waiter waiter, int writesBefore) {}

    /** Below this many writes in an hour, and with no waiters, the details of those writes affect no decision. */
    static int uncontendedWriteLimit(WritePacer.Limits limits) {
        return Math.min(limits.perMinute(), limits.perHour() - reserve(limits));
    }

    private static int reserve(WritePacer.Limits limits) {
        return limits.perHour() / 4;
    }

    /** Decides when the requester may write. Its thread is blocked until {@code blockUntil} at the latest. */
    Verdict decide(Waiter requester, Instant now, Instant blockUntil) {
        List<RankedWaiter> queue = queueUpTo(requester);
        // Unused quota does not expire, so reserve it for all earlier waiters. An unused gap between writes is lost, so
        // it goes to a waiter whose thread is waiting now.
        Slot ready = lastSlot(queue, new Slot(now, Limit.WRITE_GAP), Duration.ZERO);
        long blockedAhead = queue.stream()
                .filter(each ->
                        each.waiter().hasWaitingThread() && !each.waiter().isSamePullRequest(requester))
                .count();
        Instant free = freeAt(now);
        ready = ready.notBefore(free.plus(limits.gap().multipliedBy(blockedAhead)), Limit.WRITE_GAP);
        if (!ready.at().isAfter(now)) {
            return new WriteNow();
        }
        if (!ready.at().isAfter(blockUntil) && blockedAhead < MAX_BLOCKED_THREADS) {
            return new WaitBriefly(ready.at());
        }
        Slot own = lastSlot(queue, new Slot(free, Limit.WRITE_GAP), limits.gap());
        return new RetryLater(own.at(), own.limit());
    }

    private Instant freeAt(Instant now) {
        if (limits.gap().isZero() || !writeLease.freeAt().isAfter(now)) {
            return now;
        }
        // A write in progress may end at any moment, and the gap starts then.
        return writeLease.lease() == null ? writeLease.freeAt() : now.plus(limits.gap());
    }

    /** Returns the waiters that go before the requester, followed by the requester. */
    private List<RankedWaiter> queueUpTo(Waiter requester) {
        Map<String, Integer> counts = new HashMap<>();
        writes.forEach(write -> counts.merge(write.repository(), 1, Integer::sum));
        List<Waiter> byArrival = new ArrayList<>(waiters);
        byArrival.removeIf(requester::isSamePullRequest);
        byArrival.add(requester);
        byArrival.sort(
                comparing(Waiter::since).thenComparing(Waiter::repository).thenComparing(Waiter::number));
        List<RankedWaiter> queue = new ArrayList<>();
        for (Waiter waiter : byArrival) {
            queue.add(new RankedWaiter(waiter, counts.merge(waiter.repository(), 1, Integer::sum) - 1));
        }
        queue.sort(comparing(RankedWaiter::writesBefore));
        return queue.subList(
                0, queue.stream().map(RankedWaiter::waiter).toList().indexOf(requester) + 1);
    }

    /** Returns when the last waiter in the queue can write, if each writes as early as it may. */
    private Slot lastSlot(List<RankedWaiter> queue, Slot first, Duration gap) {
        List<Instant> times = new ArrayList<>(writes.stream().map(Write::at).toList());
        Slot slot = new Slot(first.at().minus(gap), first.limit());
        int oldest = 0;
        for (RankedWaiter each : queue) {
            slot = new Slot(slot.at().plus(gap), slot.limit())
                    .notBefore(capacityAvailableAt(times, limits.perMinute(), MINUTE), Limit.WRITES_PER_MINUTE)
                    .notBefore(capacityAvailableAt(times, limits.perHour(), HOUR), Limit.WRITES_PER_HOUR);
            while (oldest < times.size() && !times.get(oldest).plus(HOUR).isAfter(slot.at())) {
                oldest++;
            }
            if (each.writesBefore() > limits.perHour() / BUSY_SHARE_DIVISOR) {
                slot = slot.notBefore(rationedAt(times.subList(oldest, times.size())), Limit.WRITES_PER_HOUR);
            }
            times.add(slot.at());
        }
        return slot;
    }

    private static Instant capacityAvailableAt(List<Instant> times, int cap, Duration window) {
        return times.size() < cap ? Instant.MIN : times.get(times.size() - cap).plus(window);
    }

    /**
     * For busy repositories, spreads the last quarter of the hourly limit over the rest of the hour. They can still use
     * all of it, but a burst cannot block another repository for most of an hour.
     */
    private Instant rationedAt(List<Instant> writesInLastHour) {
        int left = limits.perHour() - writesInLastHour.size();
        if (left > reserve(limits)) {
            return Instant.MIN;
        }
        Instant latest = writesInLastHour.get(writesInLastHour.size() - 1);
        return latest.plus(
                Duration.between(latest, writesInLastHour.get(0).plus(HOUR)).dividedBy(left + 1));
    }
}
