package io.reviewloop.loop;

import io.reviewloop.config.Settings;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CancellationException;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.stereotype.Component;

/**
 * Limits how many passes run a model or a build at once. One that gets no slot gives its thread back rather than queue
 * on it, so slow work never delays polling or replies.
 */
@Component
class WorkSlots {
    static final class NoneFree extends RuntimeException {}

    private final int size;
    private final Waker waker;
    private final Map<Long, Thread> working = new HashMap<>();
    private final Set<Long> waiting = new LinkedHashSet<>();
    private boolean stopping;

    WorkSlots(Settings settings, Waker waker) {
        this.size = settings.worker().slots();
        this.waker = waker;
    }

    void run(long loopId, Runnable work) {
        take(loopId);
        try {
            work.run();
        } finally {
            release(loopId).ifPresent(waker::wake);
        }
    }

    private synchronized void take(long loopId) {
        checkNotStopping();
        if (working.size() >= size) {
            waiting.add(loopId);
            throw new NoneFree();
        }
        waiting.remove(loopId);
        working.put(loopId, Thread.currentThread());
    }

    private synchronized Optional<Long> release(long loopId) {
        working.remove(loopId);
        // A cancellation that came too late must not hit whatever this thread does next.
        Thread.interrupted();
        Optional<Long> next = waiting.stream().findFirst().filter(id -> !stopping);
        next.ifPresent(waiting::remove);
        return next;
    }

    /** Ends the loop's worker or build, if this node is running one. */
    synchronized void cancel(long loopId) {
        waiting.remove(loopId);
        Optional.ofNullable(working.get(loopId)).ifPresent(Thread::interrupt);
    }

    synchronized void checkNotStopping() {
        if (stopping) {
            throw new CancellationException("The service is stopping");
        }
    }

    @EventListener(ContextClosedEvent.class)
    synchronized void stop() {
        stopping = true;
        working.values().forEach(Thread::interrupt);
    }
}
