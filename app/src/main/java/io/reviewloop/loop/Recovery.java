package io.reviewloop.loop;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.ledger.DatabaseOutage;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Status;
import io.reviewloop.model.Step;
import io.reviewloop.workspace.Disk;
import io.reviewloop.workspace.Mirrors;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Brings a loop to rest after its pass has failed, and mends what can be mended. */
@Component
record Recovery(
        Store store,
        Progress progress,
        StatusComment statusComment,
        Mirrors mirrors,
        GitHubs githubs,
        Policy.Limits limits,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(Recovery.class);

    /** A loop that keeps coming back for a turn to write spends one part in this many of the points for watching. */
    private static final int SHARE_FOR_RETURNS = 6;

    void from(Throwable failure, Loop claimed) {
        Meters.passFailed(failure);
        if (!Setbacks.isForeseen(failure)) {
            log.error("{}: the pass failed", claimed.ref(), failure);
        }
        Loop loop = store.current(claimed);
        // Waiting for a turn to write is no failure, and must not use up the tries for one.
        boolean paced = failure instanceof GitHubException api && api.kind() == GitHubException.Kind.PACED;
        int failures = loop.failures() + (paced ? 0 : 1);
        Step.Rest next = stepAfter(failure, loop, Setbacks.after(failures, limits.backoff(), clock.instant()));
        LoopState state = loop.status().state();
        boolean cannotFollow = state == LoopState.CONVERGED && loop.options().follow() && next instanceof Step.HandOff;
        if (!state.isRunning() && !cannotFollow) {
            // A person's pause, or a proof, is not for a failed look to undo.
            log.warn("{}: could not be looked at. {}", loop.ref(), failure.getMessage());
            Optional<Instant> showLater = state == LoopState.HANDED_OFF && !(failure instanceof GitHubException)
                    ? showHandOff(loop)
                    : Optional.empty();
            progress.lookAgain(loop, next instanceof Step.Wait wait ? wait.until() : showLater.orElse(null), failures);
            return;
        }
        Ledger ledger = readable(loop).orElse(null);
        if (ledger == null) {
            progress.restWithoutLedger(loop, next, failures);
            return;
        }
        if (failure instanceof WorkerTasks.Unavailable) {
            // Other waits after a failure are mostly for GitHub itself. If this edit has no turn, the next try makes
            // it.
            statusComment.tryToUpdate(ledger, next);
        }
        Optional<Instant> showLater =
                next instanceof Step.HandOff ? statusComment.tryToUpdate(ledger, next) : Optional.empty();
        progress.restAfterFailure(ledger, next, failures);
        showLater.ifPresent(at -> progress.lookAgain(loop, at, failures));
    }

    /** The hand-off may have had no turn to write, and what caused it can fail each later pass ahead of the status comment. */
    private Optional<Instant> showHandOff(Loop loop) {
        Status status = loop.status();
        var remain = new Step.Remain(status.state(), status.proof(), status.watch(), status.reason());
        return readable(loop).flatMap(ledger -> statusComment.tryToUpdate(ledger, remain));
    }

    private Step.Rest stepAfter(Throwable failure, Loop loop, Setbacks setbacks) {
        if (failure instanceof Disk.Full full && !mirrors.haveRoom()) {
            return setbacks.fullDisk(full);
        }
        return setbacks.stepFor(failure).map(step -> withinBudget(step, loop)).orElseGet(() -> {
            int faults = store.fencedGet(loop, () -> store.loops().addFault(loop.id()));
            return setbacks.fault(mend(failure, loop, faults), faults);
        });
    }

    /** Each return costs a snapshot, and a large pull request's would take the points of all the others. */
    private Step.Rest withinBudget(Step.Rest step, Loop loop) {
        if (!(step instanceof Step.Wait wait) || wait.cause() != Step.Cause.CAPACITY) {
            return step;
        }
        int furtherPages = store.timers().pointsOfLook(loop.id()) - 1;
        Instant earned = clock.instant().plus(githubs.of(loop.ref()).timeToEarn(furtherPages * SHARE_FOR_RETURNS));
        return earned.isAfter(wait.until())
                ? new Step.Wait(
                        wait.cause(),
                        earned,
                        "Waiting for a turn to write. This pull request is costly to read, so its next is at %s."
                                .formatted(Prose.time(earned)))
                : step;
    }

    /** Gives what there is to say about the fault. */
    private String mend(Throwable failure, Loop loop, int faults) {
        if (Setbacks.callsForMirrorCheck(failure, faults) && mirrors.discardIfDamaged(loop.ref())) {
            log.warn("{}: the mirror was damaged, and is gone. {}", loop.ref(), failure.getMessage());
            return "This node's git mirror of %s was damaged, so it is fetched anew. %s"
                    .formatted(loop.ref().repository(), failure.getMessage());
        }
        return Setbacks.describe(failure);
    }

    /** The ledger itself may be what the pass failed on. */
    private Optional<Ledger> readable(Loop loop) {
        try {
            return Optional.of(store.reload(loop));
        } catch (RuntimeException e) {
            if (e instanceof Store.Superseded || DatabaseOutage.explains(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
