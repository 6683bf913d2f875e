package io.reviewloop.loop;

import static java.util.Objects.requireNonNull;

import io.reviewloop.config.Settings;
import io.reviewloop.ledger.Loops;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Prose;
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
 * Limits how many passes run a model or a build at once. One that gets no slot gives its thread back rather than queue
 * on it, so slow work never delays polling or replies. {@link SlotShares} decides who gets one.
 */
@Component
class WorkSlots {
    /** For a loop whose node has died with the queue. */
    static final Duration LONGEST_WAIT = Duration.ofMinutes(5);

    /** How long a slot is kept for a loop that was woken to take it. The loop may have ended, or gone to another node. */
    private static final Duration RESERVED_FOR = Duration.ofSeconds(3);

    private static final Logger log = LoggerFactory.getLogger(WorkSlots.class);

    static final class NoneFree extends RuntimeException {}

    private record Work(Loop claimed, Thread thread) {}

    private record Reservation(String repository, Instant until) {}

    private final int size;
    private final Waker waker;
    private final Loops loops;
    private final Clock clock;
    private final Set<Work> working = new HashSet<>();
    private final Map<Long, String> waiting = new LinkedHashMap<>();
    private final Map<Long, Reservation> reserved = new HashMap<>();
    private boolean stopping;

    WorkSlots(Settings settings, Waker waker, Loops loops, Clock clock) {
        this.clock = clock;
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
        long loopId = work.claimed().id();
        String repository = work.claimed().ref().repository();
        reserved.remove(loopId);
        // Within a repository, a loop that is in the middle of a round may go ahead of one that was woken.
        if (!shares(other -> !other.equals(repository)).admits(repository)) {
            waiting.put(loopId, repository);
            throw new NoneFree();
        }
        waiting.remove(loopId);
        working.add(work);
    }

    /** Counts the slots that are in use, and those that are reserved for these repositories. */
    private SlotShares shares(Predicate<String> reservedFor) {
        reserved.values().removeIf(reservation -> reservation.until().isBefore(clock.instant()));
        return new SlotShares(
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
        // A cancellation that came too late must not hit whatever this thread does next.
        Thread.interrupted();
    }

    private synchronized void wakeWaiting() {
        for (long loopId : shares(repository -> true).choose(waiting)) {
            reserved.put(
                    loopId,
                    new Reservation(
                            requireNonNull(waiting.remove(loopId)),
                            clock.instant().plus(RESERVED_FOR)));
            waker.wakeSoon(loopId);
        }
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
        reserved.remove(loopId);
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
        return List.copyOf(waiting.keySet());
    }
}
