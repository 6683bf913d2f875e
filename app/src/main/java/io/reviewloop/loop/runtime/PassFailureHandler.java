package io.reviewloop.loop.runtime;

import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopMetrics;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.steps.CommitStatusPublisher;
import io.reviewloop.loop.steps.LoopStatusRecorder;
import io.reviewloop.loop.steps.StatusCommentUpdater;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.database.DatabaseOutage;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.git.GitMirrorManager;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.function.Supplier;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Makes a loop wait or hand off after its pass has failed, and repairs what can be repaired. */
@Component
record PassFailureHandler(
        LoopDatabase database,
        LoopStatusRecorder statusRecorder,
        StatusCommentUpdater statusComment,
        CommitStatusPublisher commitStatus,
        GitMirrorManager mirrors,

        Supplier<LoopPolicy.Limits> limits,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(PassFailureHandler.class);

    void handle(Throwable failure, Loop claimed) {
        recordNextStep(failure, claimed);
        if (commitStatus.isEnabled() && !(failure instanceof GitHubException)) {
            loadIfReadable(claimed).ifPresent(commitStatus::tryToPublishAfterFailure);
        }
    }

    private void recordNextStep(Throwable failure, Loop claimed) {
        LoopMetrics.countPassFailure(failure);
        if (!PassFailurePolicy.isExpected(failure)) {
            log.error("{}: the pass failed", claimed.ref(), failure);
        }
        Loop loop = database.reloadLoopRow(claimed);
        // A write that missed its deadline was not sent, and must not use up the retries.
        boolean late = failure instanceof GitHubException api && api.kind() == GitHubException.Kind.PACED;
        int failures = loop.failures() + (late ? 0 : 1);
        Step.EndOfPass next = stepAfter(
                failure, loop, PassFailurePolicy.after(failures, limits.get().backoff(), clock.instant()));
        LoopState state = loop.status().state();
        boolean cannotFollow = state == LoopState.CONVERGED && loop.options().follow() && next instanceof Step.HandOff;
        if (!state.isRunning() && !cannotFollow) {
            // A failed pass must not undo a person's pause or a proof.
            log.warn("{}: the pass over the inactive loop failed. {}", loop.ref(), failure.getMessage());
            Optional<Instant> showLater = state == LoopState.HANDED_OFF && !(failure instanceof GitHubException)
                    ? showHandOff(loop)
                    : Optional.empty();
            statusRecorder.scheduleNextPass(
                    loop, next.until() != null ? next.until() : showLater.orElse(null), failures);
            return;
        }
        StoredLoop stored = loadIfReadable(loop).orElse(null);
        if (next instanceof Step.HandOff handOff) {
            statusRecorder.handOff(handOff, loop, stored, null);
            return;
        }
        if (stored != null && next.cause() instanceof Cause.WorkerUnavailable) {
            // Only this wait is shown in the status comment, since most others mean that GitHub is failing. If the edit
            // gets no turn to write, the next try makes it.
            statusComment.tryToUpdate(stored, next);
        }
        statusRecorder.backOff((Step.Wait) next, loop, stored, failures);
    }

    /** The hand-off may have had no turn to write, and its cause can fail every later pass before the edit. */
    private Optional<Instant> showHandOff(Loop loop) {
        LoopStatus status = loop.status();
        var remain = new Step.StayInactive(status.state(), status.proof(), status.watch(), status.cause());
        return loadIfReadable(loop).flatMap(stored -> statusComment.tryToUpdate(stored, remain));
    }

    private Step.EndOfPass stepAfter(Throwable failure, Loop loop, PassFailurePolicy policy) {
        if (failure instanceof DiskSpace.DiskFullException full && !mirrors.hasDiskSpace()) {
            return policy.stepForFullDisk(full);
        }
        return policy.stepFor(failure).orElseGet(() -> {
            int faults = database.callFenced(loop, () -> database.loops().incrementFaults(loop.id()));
            return policy.stepForFault(
                    PassFailurePolicy.faultOf(failure, discardMirrorIfDamaged(failure, loop, faults)), faults);
        });
    }

    private boolean discardMirrorIfDamaged(Throwable failure, Loop loop, int faults) {
        boolean discarded = PassFailurePolicy.needsMirrorCheck(failure, faults) && mirrors.discardIfDamaged(loop.ref());
        if (discarded) {
            log.warn("{}: the mirror was damaged, and was deleted. {}", loop.ref(), failure.getMessage());
        }
        return discarded;
    }

    /** Reading the stored loop may be what made the pass fail. */
    private Optional<StoredLoop> loadIfReadable(Loop loop) {
        try {
            return Optional.of(database.reload(loop));
        } catch (RuntimeException e) {
            if (e instanceof LoopDatabase.SupersededException || DatabaseOutage.isCauseOf(e)) {
                throw e;
            }
            return Optional.empty();
        }
    }
}
