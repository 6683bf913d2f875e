package io.reviewloop.loop.steps;

import io.reviewloop.worker.WorkerSettings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * Limits how many fixers run on this node. A free slot goes to the loop that holds the fewest, so a loop with many
 * findings cannot starve another.
 */
@Component
class FixerConcurrencyLimiter {
    /** Compared by identity, because one loop can hold several tickets. */
    private static final class Ticket {
        final long loopId;

        Ticket(long loopId) {
            this.loopId = loopId;
        }
    }

    private final int size;
    private final List<Ticket> running = new ArrayList<>();
    /** In order of arrival, which breaks ties. */
    private final List<Ticket> waiting = new ArrayList<>();

    @Autowired
    FixerConcurrencyLimiter(WorkerSettings settings) {
        this(settings.fixers());
    }

    FixerConcurrencyLimiter(int size) {
        this.size = size;
    }

    /** Waits for a slot. An interruption ends the wait with a {@link CancellationException}. */
    <T> T run(long loopId, Supplier<T> fixer) {
        var ticket = new Ticket(loopId);
        try {
            await(ticket);
            return fixer.get();
        } catch (InterruptedException e) {
            throw new CancellationException("Interrupted while waiting for a fixer's slot");
        } finally {
            leave(ticket);
        }
    }

    private synchronized void await(Ticket ticket) throws InterruptedException {
        waiting.add(ticket);
        assignFreeSlots();
        while (!running.contains(ticket)) {
            wait();
        }
    }

    private synchronized void leave(Ticket ticket) {
        waiting.remove(ticket);
        running.remove(ticket);
        assignFreeSlots();
    }

    private synchronized void assignFreeSlots() {
        while (running.size() < size && !waiting.isEmpty()) {
            Ticket next = Collections.min(waiting, Comparator.comparingLong(this::slotsHeldBySameLoop));
            waiting.remove(next);
            running.add(next);
        }
        notifyAll();
    }

    private long slotsHeldBySameLoop(Ticket ticket) {
        return running.stream().filter(other -> other.loopId == ticket.loopId).count();
    }
}
