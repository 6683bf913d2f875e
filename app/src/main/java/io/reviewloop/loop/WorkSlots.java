package io.reviewloop.loop;

import io.reviewloop.config.Settings;
import io.reviewloop.ledger.Loops;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Prose;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Limits how many passes run a model or a build at once. One that gets no slot gives its thread back rather than queue
 * on it, so slow work never delays polling or replies.
 */
@Component
class WorkSlots {
    /** For a loop whose node has died with the queue. */
    static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    private static final Logger log = LoggerFactory.getLogger(WorkSlots.class);

    static final class NoneFree extends RuntimeException {}

    private record Work(Loop claimed, Thread thread) {}

    private final int size;
    private final Waker waker;
    private final Loops loops;
    private final Set<Work> working = new HashSet<>();
    private final Set<Long> waiting = new LinkedHashSet<>();
    private boolean stopping;

    WorkSlots(Settings settings, Waker waker, Loops loops) {
        this.size = settings.worker().slots();
        this.waker = waker;
        this.loops = loops;
    }

    void run(Loop claimed, Runnable task) {
        var work = new Work(claimed, Thread.currentThread());
        take(work);
        try {
            task.run();
        } finally {
            release(work);
            wakeWaiting();
        }
    }

    private synchronized void take(Work work) {
        checkNotStopping();
        if (working.size() >= size) {
            waiting.add(work.claimed().id());
            throw new NoneFree();
        }
        waiting.remove(work.claimed().id());
        working.add(work);
    }

    private synchronized void release(Work work) {
        working.remove(work);
        // A cancellation that came too late must not hit whatever this thread does next.
        Thread.interrupted();
    }

    private synchronized void wakeWaiting() {
        List<Long> next = waiting.stream().limit(size - working.size()).toList();
        next.forEach(waiting::remove);
        next.forEach(waker::wakeSoon);
    }

    /** Ends work that another node, or a person there, has taken over. A loop that was woken may not have taken its slot. */
    @Scheduled(fixedDelay = 1000)
    void review() {
        for (Work work : current()) {
            if (loops.find(work.claimed().id())
                    .filter(now -> now.version() == work.claimed().version())
                    .isEmpty()) {
                interrupt(work::equals);
            }
        }
        wakeWaiting();
    }

    private synchronized List<Work> current() {
        return List.copyOf(working);
    }

    private synchronized void interrupt(Predicate<Work> which) {
        working.stream().filter(which).forEach(work -> work.thread().interrupt());
    }

    /** Ends the loop's worker or build at once, if this node is running one. */
    synchronized void cancel(long loopId) {
        waiting.remove(loopId);
        interrupt(work -> work.claimed().id() == loopId);
    }

    synchronized int busy() {
        return working.size();
    }

    synchronized int queued() {
        return waiting.size();
    }

    synchronized void checkNotStopping() {
        if (stopping) {
            throw new CancellationException("The service is stopping");
        }
    }

    /** The loops in the queue become due, so that another node or the next start takes them at once. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        log.info(
                "Stopping. Writes that are on their way are finished; workers and builds are ended, and their loops go on from there.");
        try {
            drain().forEach(waker::wake);
        } catch (RuntimeException e) {
            log.warn(
                    "Loops that wait for a work slot here go on within {}. {}",
                    Prose.duration(LONGEST_WAIT),
                    e.getMessage());
        }
    }

    private synchronized List<Long> drain() {
        stopping = true;
        interrupt(work -> true);
        return List.copyOf(waiting);
    }
}
