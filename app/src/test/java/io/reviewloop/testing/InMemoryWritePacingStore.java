package io.reviewloop.testing;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.ratelimit.InMemoryRateLimitStore;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Function;

/** Also keeps the write queues in memory, for a client that writes without a database. */
final class InMemoryWritePacingStore extends InMemoryRateLimitStore {

    private final Map<String, InMemoryWriteQueue> writeQueues = new HashMap<>();

    @Override
    public synchronized <T> T withLockedWriteQueue(String credential, Function<WriteQueue, T> work) {
        return work.apply(writeQueues.computeIfAbsent(credential, name -> new InMemoryWriteQueue()));
    }

    @Override
    public synchronized void release(String credential, UUID lease, Instant freeAt) {
        InMemoryWriteQueue queue = requireNonNull(writeQueues.get(credential));
        if (lease.equals(queue.writeLease.lease())) {
            queue.writeLease = new WriteLease(null, freeAt);
        }
    }

    private static final class InMemoryWriteQueue implements WriteQueue {
        private final List<Write> writes = new ArrayList<>();
        private final List<Waiter> waiters = new ArrayList<>();
        private WriteLease writeLease = new WriteLease(null, Instant.EPOCH);

        @Override
        public Backlog removeExpired(Instant writesUpTo, Instant now) {
            writes.removeIf(write -> !write.at().isAfter(writesUpTo));
            waiters.removeIf(waiter -> !waiter.reservedUntil().isAfter(now));
            return new Backlog(writes.size(), List.copyOf(waiters));
        }

        @Override
        public WriteLease writeLease() {
            return writeLease;
        }

        @Override
        public List<Write> writes() {
            return List.copyOf(writes);
        }

        @Override
        public void putWaiter(Waiter waiter) {
            waiters.removeIf(waiter::isSamePullRequest);
            waiters.add(waiter);
        }

        @Override
        public void admit(Waiter waiter, Instant at, WriteLease taken) {
            waiters.removeIf(waiter::isSamePullRequest);
            writes.add(new Write(waiter.repository(), at));
            writeLease = taken;
        }
    }
}
