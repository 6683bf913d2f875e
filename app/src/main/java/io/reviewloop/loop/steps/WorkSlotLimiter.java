package io.reviewloop.loop.steps;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.platform.FairLimiter;
import io.reviewloop.platform.FairShare;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.WorkerSettings;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Limits how many passes run a model or a build at once. A pass that gets no slot returns its thread instead of
 * blocking, so slow work never delays polling or replies. The last free slot is kept for a repository that has none.
 */
@Component
public class WorkSlotLimiter {
    /** A waiting loop retries after this time, in case the node that held the queue has died. */
    private static final Duration MAX_WAIT = Duration.ofMinutes(5);

    private static final Logger log = LoggerFactory.getLogger(WorkSlotLimiter.class);

    private final FairLimiter slots;
    private final PassScheduler passScheduler;
    private final LoopStore loops;
    private final Clock clock;
    private final Map<Thread, Loop> working = new HashMap<>();
    private boolean stopping;

    WorkSlotLimiter(WorkerSettings settings, PassScheduler passScheduler, LoopStore loops, Clock clock) {
        this.slots = new FairLimiter(new FairShare(settings.slots(), 1), clock, passScheduler::wakeSoon);
        this.passScheduler = passScheduler;
        this.loops = loops;
        this.clock = clock;
    }

    /** Returns a wait if no slot is free. */
    Optional<Step.Wait> run(Loop claimed, Runnable task) {
        return call(claimed, () -> {
            task.run();
            return Optional.empty();
        });
    }

    Optional<Step.Wait> call(Loop claimed, Supplier<Optional<Step.Wait>> task) {
        if (!take(claimed)) {
            return Optional.of(
                    new Step.Wait(new Cause.NoWorkSlot(), clock.instant().plus(MAX_WAIT)));
        }
        try {
            return task.get();
        } finally {
            release();
        }
    }

    private synchronized boolean take(Loop claimed) {
        checkNotStopping();
        boolean taken = slots.tryAcquire(claimed.id(), claimed.ref().repository());
        if (taken) {
            working.put(Thread.currentThread(), claimed);
        }
        return taken;
    }

    private synchronized void release() {
        working.remove(Thread.currentThread());
        // Clears the interrupt flag, so that a late cancellation does not hit whatever this thread does next.
        Thread.interrupted();
        slots.release();
    }

    /** Interrupts work that was taken over on another node, and reassigns slots that a woken loop did not take. */
    @Scheduled(fixedDelay = 1000)
    void cancelSupersededWork() {
        for (Loop claimed : current()) {
            if (loops.find(claimed.id())
                    .filter(now -> now.version() == claimed.version())
                    .isEmpty()) {
                interrupt(claimed::equals);
            }
        }
        slots.assignFreeSlots();
    }

    private synchronized List<Loop> current() {
        return List.copyOf(working.values());
    }

    private synchronized void interrupt(Predicate<Loop> which) {
        working.forEach((thread, claimed) -> {
            if (which.test(claimed)) {
                thread.interrupt();
            }
        });
    }

    /** Interrupts the loop's worker or build, if this node is running one. */
    synchronized void cancel(long loopId) {
        slots.dequeue(loopId);
        interrupt(claimed -> claimed.id() == loopId);
    }

    public synchronized int busy() {
        return working.size();
    }

    public int queued() {
        return slots.waiters().size();
    }

    public synchronized void checkNotStopping() {
        if (stopping) {
            throw new CancellationException("The service is stopping");
        }
    }

    /** Makes the queued loops due, so that another node or the next startup takes them at once. */
    @EventListener(ContextClosedEvent.class)
    void stop() {
        log.info(
                "Stopping. Writes that are on their way are finished; workers and builds are ended, and their loops go on from there.");
        try {
            drain().forEach(passScheduler::wake);
        } catch (RuntimeException e) {
            log.warn(
                    "Loops that wait for a work slot here go on within {}. {}",
                    TextFormat.duration(MAX_WAIT),
                    e.getMessage());
        }
    }

    private synchronized List<Long> drain() {
        stopping = true;
        interrupt(claimed -> true);
        return slots.waiters();
    }
}
