package io.reviewloop.loop;

import io.reviewloop.config.Settings;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.stereotype.Component;

/**
 * Limits the fixers that run on this node. A slot that comes free goes to the loop that holds the fewest, so one with
 * many findings cannot keep another waiting.
 */
@Component
class FixerSlots {
    /** Compared by identity: one loop has several. */
    private static final class Ticket {
        final long loopId;

        Ticket(long loopId) {
            this.loopId = loopId;
        }
    }

    private final int size;
    private final List<Ticket> running = new ArrayList<>();
    /** In order of arrival, which settles ties. */
    private final List<Ticket> waiting = new ArrayList<>();

    @Autowired
    FixerSlots(Settings settings) {
        this(settings.worker().fixers());
    }

    FixerSlots(int size) {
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
        admit();
        while (!running.contains(ticket)) {
            wait();
        }
    }

    private synchronized void leave(Ticket ticket) {
        waiting.remove(ticket);
        running.remove(ticket);
        admit();
    }

    private synchronized void admit() {
        while (running.size() < size && !waiting.isEmpty()) {
            Ticket next = Collections.min(waiting, Comparator.comparingLong(this::heldByItsLoop));
            waiting.remove(next);
            running.add(next);
        }
        notifyAll();
    }

    private long heldByItsLoop(Ticket ticket) {
        return running.stream().filter(other -> other.loopId == ticket.loopId).count();
    }
}
