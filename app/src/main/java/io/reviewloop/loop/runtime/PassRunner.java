package io.reviewloop.loop.runtime;

import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.steps.FailedTriageResetter;
import io.reviewloop.loop.steps.LoopStatusRecorder;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.FairLimiter;
import io.reviewloop.platform.FairShare;
import io.reviewloop.platform.database.DatabaseOutage;
import java.time.Clock;
import java.time.Duration;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.stereotype.Component;
import tools.jackson.core.JacksonException;

/** Runs one pass: claims the loop, reconciles it, and makes sure that the loop continues however the pass ends. */
@Component
record PassRunner(
        Reconciler reconciler,
        FairLimiter passThreads,
        GitHubClientRegistry githubs,
        PassFailureHandler failureHandler,
        LoopStatusRecorder statusRecorder,
        PassScheduler passScheduler,
        FailedTriageResetter triageResetter,
        LoopDatabase database,
        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    /** If a pass dies without recording anything, the next one is due after this time. */
    static final Duration LEASE = Duration.ofMinutes(1);

    private static final Logger log = LoggerFactory.getLogger(PassRunner.class);
    private static final int MAX_CRASHES = 5;

    void run(long loopId) {
        Loop loop = null;
        try {
            loop = claim(loopId).orElse(null);
            if (loop != null) {
                pass(loop);
            }
        } catch (RuntimeException e) {
            if (!DatabaseOutage.isCauseOf(e)) {
                throw e;
            }
            log.warn("Loop {} was interrupted. {}", loopId, DatabaseOutage.MESSAGE);
            // A claimed pass still counts as unfinished, so that a database which fails on every result cannot cause
            // endless paid model runs.
            passScheduler.wakeAt(
                    loopId,
                    clock.instant().plus(limits.get().backoff().after(loop == null ? 1 : loop.unfinishedPasses())));
        }
    }

    private Optional<Loop> claim(long loopId) {
        try {
            return database.loops()
                    .claim(loopId, clock.instant(), clock.instant().plus(LEASE));
        } catch (IllegalArgumentException | JacksonException e) {
            log.error("Loop {} cannot be read", loopId, e);
            statusRecorder.handOffUnreadableRow(loopId);
            return Optional.empty();
        }
    }

    private void pass(Loop loop) {
        // Without an App there is one credential, which need not leave threads for others.
        String credential = githubs.hasApp() ? githubs.clientFor(loop.ref()).name() : null;
        if (passThreads.tryAcquire(loop.id(), new FairShare.Owner(loop.ref().repository(), credential))
                && runOnThread(loop)) {
            database.loops().release(loop.id());
        } else {
            database.loops().undoPassCount(loop.id());
        }
    }

    private boolean runOnThread(Loop loop) {
        try {
            return reconcileOrRecover(loop);
        } catch (LoopDatabase.SupersededException e) {
            log.debug("{}: this pass was superseded", loop.ref());
            return true;
        } finally {
            passThreads.release();
        }
    }

    @Scheduled(fixedDelay = 1000)
    void assignFreeThreads() {
        passThreads.assignFreeSlots();
    }

    /** Returns false if no work slot was free. */
    private boolean reconcileOrRecover(Loop loop) {
        try {
            if (loop.unfinishedPasses() > MAX_CRASHES) {
                throw new HandOffException(new Cause.RepeatedCrash(MAX_CRASHES));
            }
            triageResetter.onResume(loop);
            return !(reconciler.reconcile(loop).map(Step.Wait::cause).orElse(null) instanceof Cause.NoWorkSlot);
        } catch (CancellationException e) {
            database.runFenced(loop, () -> database.scheduleStore().setDue(loop.id(), clock.instant()));

        } catch (RuntimeException | StackOverflowError e) {
            if (e instanceof LoopDatabase.SupersededException || DatabaseOutage.isCauseOf(e)) {
                throw e;
            }
            failureHandler.handle(e, loop);
        }
        return true;
    }
}
