package io.reviewloop.platform;

import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.FairShare.Owner;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.function.LongConsumer;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

/** Gives this node's threads a limited number of slots, as {@link FairShare} decides. A thread holds at most one. */
public final class FairLimiter {
    /** A waiter that was woken may never come, because it has ended or runs on another node. */
    private static final Duration RESERVED_FOR = Duration.ofSeconds(3);

    private record Reservation(Owner owner, Instant until) {}

    private final FairShare share;
    private final Clock clock;
    private final LongConsumer wake;
    private final Map<Thread, Owner> running = new HashMap<>();
    private final Map<Long, Owner> waiting = new LinkedHashMap<>();
    private final Map<Long, Reservation> reserved = new HashMap<>();

    /** {@code wake} tells a waiter that a slot is reserved for it, and must not block. */
    public FairLimiter(FairShare share, Clock clock, LongConsumer wake) {
        this.share = share;
        this.clock = clock;
        this.wake = wake;
    }

    public boolean tryAcquire(long waiter, String owner) {
        return tryAcquire(waiter, new Owner(owner, null));
    }

    /** Takes a slot, or queues the waiter and returns false. */
    public synchronized boolean tryAcquire(long waiter, Owner owner) {
        reserved.remove(waiter);
        // An owner's work that is under way may go ahead of the same owner's work that was woken.
        if (!share.admits(owner, holders(other -> !other.equals(owner)))) {
            waiting.put(waiter, owner);
            return false;
        }
        waiting.remove(waiter);
        running.put(Thread.currentThread(), owner);
        return true;
    }

    public synchronized void release() {
        running.remove(Thread.currentThread());
        assignFreeSlots();
    }

    /** Blocks until there is a slot. An interruption ends the wait with a {@link CancellationException}. */
    public <T> T runWhenFree(String owner, Supplier<T> work) {
        long waiter = Thread.currentThread().getId();
        try {
            acquire(waiter, owner);
            return work.get();
        } catch (InterruptedException e) {
            dequeue(waiter);
            throw new CancellationException("Interrupted while waiting for a slot");
        } finally {
            release();
        }
    }

    private synchronized void acquire(long waiter, String owner) throws InterruptedException {
        while (waiting.containsKey(waiter) || !tryAcquire(waiter, owner)) {
            wait();
        }
    }

    public synchronized void dequeue(long waiter) {
        waiting.remove(waiter);
        reserved.remove(waiter);
    }

    /** Users of {@link #tryAcquire} call this regularly, to pass on the slots that a woken waiter did not take. */
    public synchronized void assignFreeSlots() {
        for (long waiter : share.choose(waiting, holders(any -> true))) {
            Owner owner = requireNonNull(waiting.remove(waiter));
            reserved.put(waiter, new Reservation(owner, clock.instant().plus(RESERVED_FOR)));
            wake.accept(waiter);
        }
        notifyAll();
    }

    public synchronized List<Long> waiters() {
        return List.copyOf(waiting.keySet());
    }

    /** Lists the owners of the slots in use, and of those that are reserved for a matching owner. */
    private List<Owner> holders(Predicate<Owner> reservedFor) {
        reserved.values().removeIf(reservation -> reservation.until().isBefore(clock.instant()));
        return Stream.concat(
                        running.values().stream(),
                        reserved.values().stream().map(Reservation::owner).filter(reservedFor))
                .toList();
    }
}
