package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import java.util.UUID;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What all nodes share about each credential: its rate limit, its recent writes, and who waits to write. */
public interface Allowances {
    /** What GitHub last said about a credential's limits. */
    record Standing(Instant heldUntil, @Nullable ApiBudget budget, Instant budgetAt) {
        public static final Standing UNKNOWN = new Standing(Instant.EPOCH, null, Instant.EPOCH);

        /** The longer hold, and the later reading. */
        public Standing and(Standing other) {
            Standing later = other.budgetAt.isBefore(budgetAt) ? this : other;
            return new Standing(
                    heldUntil.isAfter(other.heldUntil) ? heldUntil : other.heldUntil, later.budget, later.budgetAt);
        }
    }

    record Write(String repository, Instant at) {}

    /** A pull request in the queue. It is {@code present} if a thread is waiting, rather than a timer. */
    record Waiter(String repository, int number, Instant since, boolean present, Instant keptUntil) {
        public boolean isFor(Waiter other) {
            return repository.equals(other.repository) && number == other.number;
        }

        public Waiter kept(boolean byThread, Instant until) {
            return new Waiter(repository, number, since, byThread, until);
        }
    }

    /** Whose turn it is. With a lease, a write is under way and {@code freeAt} is when the lease runs out. Without, it is the end of the gap. */
    record Turn(@Nullable UUID lease, Instant freeAt) {}

    /** One credential's writes and waiters, for as long as nobody else can change them. */
    interface Desk {
        /** Forgets the writes up to {@code writesUpTo}, and the waiters whose place is not kept beyond {@code now}. */
        void tidy(Instant writesUpTo, Instant now);

        Turn turn();

        int countWrites();

        /** Oldest first. */
        List<Write> writes();

        List<Waiter> waiters();

        /** In place of the same pull request's earlier entry. */
        void keep(Waiter waiter);

        /** Counts a write, and takes its pull request off the queue. */
        void admit(Waiter waiter, Instant at, Turn turn);
    }

    Standing standing(String credential);

    /** Adds to what is known, as {@link Standing#and} does. */
    void report(String credential, Standing standing);

    /** Everybody else waits for {@code work}, so it must neither call GitHub nor sleep. */
    <T> T atDesk(String credential, Function<Desk, T> work);

    /** Does nothing if the lease has passed to somebody else. */
    void release(String credential, UUID lease, Instant freeAt);
}
