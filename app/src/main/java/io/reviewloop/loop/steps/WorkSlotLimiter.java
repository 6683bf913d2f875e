package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.Loop;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.WorkerSettings;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CancellationException;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;

/**
 * Limits how many passes run a model or a build at once. A pass that gets no slot returns its thread instead of
 * blocking, so slow work never delays polling or replies. {@link WorkSlotAllocator} decides which loop gets a slot.
 */
@Component
public class WorkSlotLimiter {
    /** A waiting loop retries after this time, in case the node that held the queue has died. */
    public static final Duration MAX_WAIT = Duration.ofMinutes(5);

    /**
     * How long a slot is reserved for a loop that was woken to take it. The loop may have ended, or may run on another
     * node.
     */
    private static final Duration RESERVED_FOR = Duration.ofSeconds(3);

    private static final Logger log = LoggerFactory.getLogger(WorkSlotLimiter.class);

    public static final class NoFreeSlotException extends RuntimeException {}

    private record Work(Loop claimed, Thread thread) {}

    private record Reservation(String repository, Instant until) {}

    private final int size;
    private final PassScheduler passScheduler;
    private final LoopStore loops;
    private final Clock clock;
    private final Set<Work> working = new HashSet<>();
    private final Map<Long, String> waiting = new LinkedHashMap<>();
    private final Map<Long, Reservation> reserved = new HashMap<>();
    private boolean stopping;

    WorkSlotLimiter(WorkerSettings settings, PassScheduler passScheduler, LoopStore loops, Clock clock) {
        this.clock = clock;
        this.size = settings.slots();
        this.passScheduler = passScheduler;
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
        long loopId = work.claimed().id();
        String repository = work.claimed().ref().repository();
        reserved.remove(loopId);
        // Within a repository, a loop that is in the middle of a round may go ahead of one that was woken.
        if (!allocator(other -> !other.equals(repository)).admits(repository)) {
            waiting.put(loopId, repository);
            throw new NoFreeSlotException();
        }
        waiting.remove(loopId);
        working.add(work);
    }

    /** Counts the slots that are in use, and those that are reserved for the matching repositories. */
    private WorkSlotAllocator allocator(Predicate<String> reservedFor) {
        reserved.values().removeIf(reservation -> reservation.until().isBefore(clock.instant()));
        return new WorkSlotAllocator(
                size,
                Stream.concat(
                                working.stream()
                                        .map(work -> work.claimed().ref().repository()),
                                reserved.values().stream()
                                        .map(Reservation::repository)
                                        .filter(reservedFor))
                        .toList());
    }

    private synchronized void release(Work work) {
        working.remove(work);
        // Clears the interrupt flag, so that a late cancellation does not hit whatever this thread does next.
        Thread.interrupted();
    }

    private synchronized void wakeWaiting() {
        for (long loopId : allocator(repository -> true).choose(waiting)) {
            reserved.put(
                    loopId,
                    new Reservation(
                            requireNonNull(waiting.remove(loopId)),
                            clock.instant().plus(RESERVED_FOR)));
            passScheduler.wakeSoon(loopId);
        }
    }

    /**
     * Interrupts work that another node, or a person using another node, has taken over. Also reassigns slots that a
     * woken loop did not take.
     */
    @Scheduled(fixedDelay = 1000)
    void cancelSupersededWork() {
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

    /** Interrupts the loop's worker or build, if this node is running one. */
    synchronized void cancel(long loopId) {
        waiting.remove(loopId);
        reserved.remove(loopId);
        interrupt(work -> work.claimed().id() == loopId);
    }

    public synchronized int busy() {
        return working.size();
    }

    public synchronized int queued() {
        return waiting.size();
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
        interrupt(work -> true);
        return List.copyOf(waiting.keySet());
    }
}
