package io.reviewloop.github.ratelimit;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all nodes share for each credential: its rate limit, recent writes, and pull requests that wait to write. */
public interface RateLimitRegistry {
    /** What GitHub last said about a credential's limits. */
    record LimitStatus(Instant heldUntil, @Nullable ApiQuota budget, Instant budgetAt) {
        public static final LimitStatus UNKNOWN = new LimitStatus(Instant.EPOCH, null, Instant.EPOCH);

        /** Merges two statuses, taking the longer hold and the more recent quota reading. */
        public LimitStatus merge(LimitStatus other) {
            LimitStatus later = other.budgetAt.isBefore(budgetAt) ? this : other;
            return new LimitStatus(
                    heldUntil.isAfter(other.heldUntil) ? heldUntil : other.heldUntil, later.budget, later.budgetAt);
        }
    }

    record Write(String repository, Instant at) {}

    /** A pull request in the write queue. If it has no waiting thread, a timer will retry. */
    record Waiter(String repository, int number, Instant since, boolean hasWaitingThread, Instant reservedUntil) {
        public boolean isSamePullRequest(Waiter other) {
            return repository.equals(other.repository) && number == other.number;
        }

        public Waiter renewed(boolean byThread, Instant until) {
            return new Waiter(repository, number, since, byThread, until);
        }
    }

    /** With a {@code lease}, a write is under way until {@code freeAt} at most. Without one, the gap ends then. */
    record WriteLease(@Nullable UUID lease, Instant freeAt) {}

    /** How many writes began in the last hour, and who waits to write. */
    record Backlog(int writeCount, List<Waiter> waiters) {}

    /** One credential's recent writes and waiters. Valid only while the queue is locked. */
    interface WriteQueue {

        /** Removes old writes and expired waiters, and returns what is left. */
        Backlog removeExpired(Instant writesUpTo, Instant now);

        WriteLease writeLease();

        /** Oldest first. */
        List<Write> writes();

        /** Adds the waiter, replacing any earlier entry for the same pull request. */
        void putWaiter(Waiter waiter);

        /** Records a write, and removes its pull request from the queue. */
        void admit(Waiter waiter, Instant at, WriteLease writeLease);
    }

    LimitStatus limitStatus(String credential);

    /** Merges the status into the stored one, as {@link LimitStatus#merge} does. */
    void report(String credential, LimitStatus limitStatus);

    /** All other writers wait while {@code work} runs, so it must neither call GitHub nor sleep. */
    <T> T withLockedWriteQueue(String credential, Function<WriteQueue, T> work);

    /** Releases the lease. Does nothing if another writer has taken it over. */
    void release(String credential, UUID lease, Instant freeAt);
}
