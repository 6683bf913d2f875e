package io.reviewloop.loop;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Actor;
import io.reviewloop.model.Change;
import io.reviewloop.model.Deed;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Loop;
import io.reviewloop.model.LoopState;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Phase;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Rail;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Status;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import org.springframework.stereotype.Component;

/** Sets a loop going or halts it on a person's word. Callers hold the loop's row, and wake it after their commit. */
@Component
public record Runs(Store store, RevertOrders reverts, WorkSlots slots, Clock clock) {
    public Loop lock(long id) {
        return store.loops().lock(id).orElseThrow(() -> Problem.noLoop(id));
    }

    public Loop find(long id) {
        return store.loops().find(id).orElseThrow(() -> Problem.noLoop(id));
    }

    /** Pauses or stops it. */
    public Loop interrupt(Loop loop, LoopState state, String reason, String person) {
        return interrupt(loop, state, reason, Actor.person(person));
    }

    public Loop interrupt(Loop loop, LoopState state, String reason, Actor actor) {
        if (!loop.isLive()) {
            throw Problem.conflict("Loop %d has ended as %s, so there is nothing to halt. %s"
                    .formatted(loop.id(), loop.status().state(), wayOn(loop)));
        }
        store.journal().add(loop.id(), actor.did(state == LoopState.PAUSED ? "Paused the loop." : "Stopped the loop."));
        return halt(loop, state, reason);
    }

    /** Commands given after {@code asked} still count. */
    public Loop resume(Loop loop, String reason, Actor actor, Instant asked) {
        if (!loop.status().state().canResume()) {
            throw Problem.conflict("Loop %d is %s, so it cannot be resumed. %s"
                    .formatted(loop.id(), loop.status().state(), wayOn(loop)));
        }
        if (isHandedOver(loop)) {
            reverts.cancel(store.ledger(loop));
            store.changes().waiveReportedChecks(loop.id());
            if (store.recaps().of(loop.id()).stream().anyMatch(recap -> !recap.letsLoopGoOn())) {
                store.recaps().giveVerdict(loop.id(), Recap.Verdict.CONTINUE, List.of(), actor);
            }
        }
        store.journal().add(loop.id(), actor.did("Resumed the loop."));
        return start(loop, loop.options(), reason, asked);
    }

    /** A revert that only waits for a branch rule to be lifted is still the loop's to finish. */
    private boolean isHandedOver(Loop loop) {
        return loop.status().state() == LoopState.HANDED_OFF
                && store.changes().of(loop.id()).stream()
                        .noneMatch(change -> change.isRevert() && change.state() == Change.State.PREPARED);
    }

    private static String wayOn(Loop loop) {
        LoopState state = loop.status().state();
        if (state.canResume()) {
            return "Resume it to go on.";
        }
        if (state == LoopState.AWAITING_APPROVAL) {
            return "Approve or reject its proposal.";
        }
        return state.hasEnded() ? "Register the pull request again to restart it." : "It is running already.";
    }

    /** For a loop that has ended. Commands given after {@code asked} still count. */
    public Loop startAgain(Loop ended, Loop.Options options, String actor, Instant asked) {
        store.journal().add(ended.id(), startedBy(Actor.person(actor), "Started the loop again.", options));
        return start(ended, options, "Started again by %s.".formatted(actor), asked);
    }

    public static Deed startedBy(Actor actor, String summary, Loop.Options options) {
        return actor.did(summary).with("options", options.toString().replaceAll("^\\w+\\[|]$", ""));
    }

    /** A new run, which renews the limits and forgets what stopped the last one. */
    public Loop start(Loop loop, Loop.Options options, String reason) {
        return start(loop, options, reason, clock.instant());
    }

    private Loop start(Loop loop, Loop.Options options, String reason, Instant asked) {
        if (loop.status().state() == LoopState.SHIPPED) {
            store.recaps().markShipped(loop.id());
        }
        store.loops().startRun(loop.id(), options, asked);
        // There may be a model by now.
        store.findings().forgetDecisionsBy(loop.id(), Rail.NO_MODEL);
        return goOn(loop, reason);
    }

    /** The same run, so whatever ended it will end it again once the new work is done. */
    public Loop goOn(Loop loop, String reason) {
        Loop active = halt(loop, LoopState.ACTIVE, reason);
        store.loops().clearSetbacks(loop.id(), clock.instant());
        return active;
    }

    /** Brings "needs you" in line with findings that a person has just changed. */
    public Loop recount(Loop loop) {
        return store.loops()
                .setNeedsYou(
                        loop.id(),
                        store.ledger(loop).findings(Finding::needsYou).size());
    }

    /** A halted loop stays as it is, with another reason. */
    public Loop remind(Loop loop, String reason) {
        Status was = loop.status();
        store.loops().fence(loop.id());
        return store.loops()
                .show(
                        loop.id(),
                        new Status(
                                was.state(), was.phase(), reason, was.round(), was.needsYou(), null, null, was.watch()),
                        clock.instant());
    }

    public Loop halt(Loop loop, LoopState state, String reason) {
        store.loops().fence(loop.id());
        // While we hold the row, so that it cannot hit the work of a pass that follows.
        slots.cancel(loop.id());
        if (state != LoopState.ACTIVE && loop.options().mode() != Mode.DRY_RUN) {
            store.timers().oweLastEdit(loop.id(), clock.instant());
        }
        return store.loops()
                .show(
                        loop.id(),
                        recount(loop)
                                .status()
                                .with(state, state == LoopState.ACTIVE ? Phase.STARTING : Phase.IDLE, reason),
                        clock.instant());
    }
}
