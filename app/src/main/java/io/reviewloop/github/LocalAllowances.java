package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Allowances;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;

/** For a process with no database, such as {@code doctor}. */
public final class LocalAllowances implements Allowances {
    private final Map<String, Standing> standings = new ConcurrentHashMap<>();
    private final Map<String, LocalDesk> desks = new HashMap<>();

    @Override
    public Standing standing(String credential) {
        return standings.getOrDefault(credential, Standing.UNKNOWN);
    }

    @Override
    public void report(String credential, Standing standing) {
        standings.merge(credential, standing, Standing::and);
    }

    @Override
    public synchronized <T> T atDesk(String credential, Function<Desk, T> work) {
        return work.apply(desks.computeIfAbsent(credential, name -> new LocalDesk()));
    }

    @Override
    public synchronized void release(String credential, UUID lease, Instant freeAt) {
        LocalDesk desk = requireNonNull(desks.get(credential));
        if (lease.equals(desk.turn.lease())) {
            desk.turn = new Turn(null, freeAt);
        }
    }

    private static final class LocalDesk implements Desk {
        private final List<Write> writes = new ArrayList<>();
        private final List<Waiter> waiters = new ArrayList<>();
        private Turn turn = new Turn(null, Instant.EPOCH);

        @Override
        public void tidy(Instant writesUpTo, Instant now) {
            writes.removeIf(write -> !write.at().isAfter(writesUpTo));
            waiters.removeIf(waiter -> !waiter.keptUntil().isAfter(now));
        }

        @Override
        public Turn turn() {
            return turn;
        }

        @Override
        public int countWrites() {
            return writes.size();
        }

        @Override
        public List<Write> writes() {
            return List.copyOf(writes);
        }

        @Override
        public List<Waiter> waiters() {
            return List.copyOf(waiters);
        }

        @Override
        public void keep(Waiter waiter) {
            waiters.removeIf(waiter::isFor);
            waiters.add(waiter);
        }

        @Override
        public void admit(Waiter waiter, Instant at, Turn taken) {
            waiters.removeIf(waiter::isFor);
            writes.add(new Write(waiter.repository(), at));
            turn = taken;
        }
    }
}
