package io.reviewloop.loop.steps;

import io.reviewloop.guard.audit.Actor;
import io.reviewloop.guard.audit.AuditEvent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.Phase;
import io.reviewloop.loop.events.ManualActions;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.loop.store.ServicePauseStore;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Finding;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Starts, resumes, pauses and stops a loop. The caller must lock the loop's row, and wake it after committing. */
@Component
public record LoopLifecycle(LoopDatabase database, WorkSlotLimiter slots, ServicePauseStore pauses, Clock clock) {
    public Loop lock(long id) {
        return database.loops().lock(id).orElseThrow(() -> Problem.noLoop(id));
    }

    public Loop find(long id) {
        return database.loops().find(id).orElseThrow(() -> Problem.noLoop(id));
    }

    public Loop pauseOrStop(Loop loop, LoopState state, Cause cause, Actor actor) {
        if (!loop.isLive()) {
            throw Problem.conflict("The loop of %s has ended as %s, so there is nothing to pause or stop. %s"
                    .formatted(loop.ref(), loop.status().state().words(), nextActionHint(loop)));
        }
        database.audit(
                loop.id(), actor.auditEvent(state == LoopState.PAUSED ? "Paused the loop." : "Stopped the loop."));
        return changeState(loop, state, cause);
    }

    /** Slash commands given after {@code requestedAt} still apply to the new run. */
    public Loop resume(Loop loop, String activity, Actor actor, Instant requestedAt) {
        if (!loop.status().state().canResume()) {
            throw Problem.conflict("The loop of %s is %s, so it cannot be resumed. %s"
                    .formatted(loop.ref(), loop.status().state().words(), nextActionHint(loop)));
        }
        if (pauses.isPaused()) {
            throw Problem.conflict(
                    "All loops are paused, so none can be resumed. Whoever runs ReviewLoop has to run `reviewloop resume --all` first.");
        }
        database.recordUnfenced(loop.id(), ManualActions.resume(database.load(loop), actor));
        database.audit(loop.id(), actor.auditEvent("Resumed the loop."));
        return start(loop, loop.options(), activity, requestedAt);
    }

    private static String nextActionHint(Loop loop) {
        LoopState state = loop.status().state();
        if (state.canResume()) {
            return "Resume it to go on.";
        }
        if (state == LoopState.AWAITING_APPROVAL) {
            return "Approve or reject its proposal.";
        }
        return state.hasEnded()
                ? "Register the pull request again to restart it, or press Run again on its page."
                : "It is running already.";
    }

    /** Restarts a loop that has ended. Slash commands given after {@code requestedAt} still apply to the new run. */
    public Loop restart(Loop ended, Loop.Options options, String actor, Instant requestedAt) {
        database.audit(ended.id(), startedBy(Actor.person(actor), "Started the loop again.", options));
        return start(ended, options, "Started again by %s.".formatted(actor), requestedAt);
    }

    public static AuditEvent startedBy(Actor actor, String summary, Loop.Options options) {
        return actor.auditEvent(summary).with("options", options.toString().replaceAll("^\\w+\\[|]$", ""));
    }

    /** Starts a new run, which renews the limits and forgets what stopped the last run. */
    public Loop start(Loop loop, Loop.Options options, String activity) {
        return start(loop, options, activity, clock.instant());
    }

    private Loop start(Loop loop, Loop.Options options, String activity, Instant requestedAt) {
        database.recordUnfenced(loop.id(), List.of(new RunEvent.Started(options, requestedAt)));
        return continueRun(loop, activity);
    }

    /** Continues the same run, so whatever ended it will end it again once the new work is done. */
    public Loop continueRun(Loop loop, String activity) {
        Loop active = changeState(loop, LoopState.ACTIVE, new Cause.Working(activity));
        database.loops().clearFailures(loop.id(), clock.instant());
        return pauseIfAllPaused(active);
    }

    /** Returns the loop unchanged unless it is running while an operator has paused all loops. */
    public Loop pauseIfAllPaused(Loop loop) {
        Optional<String> pausedBy = loop.status().state().isRunning() ? pauses.lockCurrent() : Optional.empty();
        if (pausedBy.isEmpty()) {
            return loop;
        }
        database.audit(loop.id(), Actor.person(pausedBy.get()).auditEvent("Paused the loop, with all others."));
        return changeState(loop, LoopState.PAUSED, new Cause.AllPaused());
    }

    /**
     * Undoes {@link #pauseIfAllPaused}, and returns whether it did. The loop stays in its run, so it keeps its limits,
     * its failures and whatever blocks its pushes.
     */
    public boolean resumeWithAll(Loop loop, Actor actor) {
        if (!(loop.status().cause() instanceof Cause.AllPaused) || pauses.isPaused()) {
            return false;
        }
        database.audit(loop.id(), actor.auditEvent("Resumed the loop, with all others."));
        changeState(loop, LoopState.ACTIVE, new Cause.Working("All loops were resumed."));
        // This also ends a back-off from before the pause.
        database.scheduleStore().backOff(loop.id(), clock.instant());
        return true;
    }

    /** Keeps a running pass from storing anything more, and has a new one start. The loop's state stays as it is. */
    public void restartPass(Loop loop) {
        database.loops().fence(loop.id());
        database.scheduleStore().setDue(loop.id(), clock.instant());
    }

    /** Updates the "needs you" count after a person has changed findings. */
    public Loop recountNeedsYou(Loop loop) {
        return database.loops()
                .setNeedsYou(
                        loop.id(),
                        database.load(loop).findings(Finding::needsYou).size());
    }

    /** Changes the cause of a paused or stopped loop, and keeps its state. */
    public Loop updateCause(Loop loop, Cause cause) {
        LoopStatus was = loop.status();
        if (was.cause() instanceof Cause.AllPaused) {
            // Resuming all loops finds the loop by this cause.
            return loop;
        }
        var status =
                new LoopStatus(was.state(), was.phase(), cause, was.round(), was.needsYou(), null, null, was.watch());
        database.loops().fence(loop.id());
        return database.loops().updateStatus(loop.id(), status, clock.instant());
    }

    public Loop changeState(Loop loop, LoopState state, Cause cause) {
        database.loops().fence(loop.id());
        // Cancels while the row is locked, so that the cancellation cannot hit the work of a later pass.
        slots.cancel(loop.id());
        if (state != LoopState.ACTIVE && loop.options().mode() != Mode.DRY_RUN) {
            database.scheduleStore().scheduleFinalStatusEdit(loop.id(), clock.instant());
        }
        Phase phase = state == LoopState.ACTIVE ? Phase.STARTING : Phase.IDLE;
        LoopStatus status = recountNeedsYou(loop).status().with(state, phase, cause);
        return database.loops().updateStatus(loop.id(), status, clock.instant());
    }
}
