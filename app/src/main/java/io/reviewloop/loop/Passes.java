package io.reviewloop.loop;

import io.reviewloop.ledger.DatabaseOutage;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/** One pass over a loop: claims it, has it reconciled, and sees that it is taken up again however that ends. */
@Component
record Passes(
        Reconciler reconciler,
        RepositoryTurns turns,
        Recovery recovery,
        Progress progress,
        Waker waker,
        Retriage retriage,
        Store store,
        Policy.Limits limits,
        Clock clock) {
    /** If a pass dies without a trace, the next one is due after this. */
    static final Duration LEASE = Duration.ofMinutes(1);

    private static final Logger log = LoggerFactory.getLogger(Passes.class);
    private static final int MOST_CRASHES = 5;

    void run(long loopId) {
        Loop loop = null;
        try {
            loop = claim(loopId).orElse(null);
            if (loop != null) {
                pass(loop);
            }
        } catch (RuntimeException e) {
            if (!DatabaseOutage.explains(e)) {
                throw e;
            }
            log.warn("Loop {} was interrupted. {}", loopId, DatabaseOutage.MESSAGE);
            // A pass that was claimed counts as unfinished: a database that fails each result must not buy model runs
            // for ever.
            waker.wakeAt(
                    loopId, clock.instant().plus(limits.backoff().after(loop == null ? 1 : loop.unfinishedPasses())));
        }
    }

    private Optional<Loop> claim(long loopId) {
        try {
            return store.loops().claim(loopId, clock.instant(), clock.instant().plus(LEASE));
        } catch (IllegalArgumentException | JacksonException e) {
            log.error("Loop {} cannot be read", loopId, e);
            progress.handOffUnread(loopId);
            return Optional.empty();
        }
    }

    private void pass(Loop loop) {
        boolean gaveWay = false;
        try {
            gaveWay = !turns.run(loop, () -> reconcileOrRecover(loop));
        } catch (Store.Superseded e) {
            log.debug("{}: this pass was superseded", loop.ref());
        }
        if (gaveWay) {
            store.loops().giveWay(loop.id());
        } else {
            store.loops().release(loop.id());
        }
    }

    /** False if it found no work slot. */
    private boolean reconcileOrRecover(Loop loop) {
        try {
            requireNoRunOfCrashes(loop);
            retriage.onResume(loop);
            reconciler.reconcile(loop);
        } catch (CancellationException e) {
            store.fenced(loop, () -> store.timers().setDue(loop.id(), clock.instant()));
        } catch (WorkSlots.NoneFree e) {
            progress.awaitSlot(store.reload(loop), clock.instant().plus(WorkSlots.LONGEST_WAIT));
            return false;
        } catch (RuntimeException | StackOverflowError e) {
            if (e instanceof Store.Superseded || DatabaseOutage.explains(e)) {
                throw e;
            }
            recovery.from(e, loop);
        }
        return true;
    }

    private static void requireNoRunOfCrashes(Loop loop) {
        if (loop.unfinishedPasses() > MOST_CRASHES) {
            throw Problem.invalid(
                    "The service or its database died %d times in a row while working on this loop, and each try may cost a model run. Check the log, memory and disk, then resume."
                            .formatted(MOST_CRASHES));
        }
    }
}
