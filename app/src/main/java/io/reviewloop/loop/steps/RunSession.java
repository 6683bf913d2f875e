package io.reviewloop.loop.steps;

import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.CarriedState;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.LoopStatus;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.events.RunEvent;
import io.reviewloop.loop.messages.CarriedStateCodec;
import io.reviewloop.loop.messages.StatusCommentText;
import io.reviewloop.loop.rules.CarriedStateRules;
import io.reviewloop.loop.rules.CommitStatusRules;
import io.reviewloop.loop.rules.TakeoverRules;
import io.reviewloop.loop.store.CarriedSpendStore;
import io.reviewloop.loop.store.LoopDatabase;
import java.time.Clock;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Ties the loop of one {@code reviewloop run} to its lease, and keeps the state in the comment ahead of its spend. */
public final class RunSession {

    /** The cost of a model's call is known only afterwards, so this share of each cap is written down beforehand. */
    private static final double RESERVED_SHARE = 0.05;

    private final RunLease lease;
    private final CarriedState earlier;
    private final List<SlashCommand> commandsBeforeRenewal;
    private final LoopDatabase database;
    private final LoopPolicy.Limits limits;
    private final Clock clock;

    private volatile boolean restored;
    private volatile boolean wantsLease;
    private volatile boolean modelMayBeRunning;

    public RunSession(
            RunLease lease,
            CarriedState earlier,
            boolean renewed,
            LoopDatabase database,
            LoopPolicy.Limits limits,
            Clock clock) {
        this.lease = lease;
        this.earlier = earlier;
        this.commandsBeforeRenewal = renewed ? lease.lastSnapshot().commands() : List.of();
        this.database = database;
        this.limits = limits;
        this.clock = clock;
    }

    public RunLease lease() {
        return lease;
    }

    CarriedState earlier() {
        return earlier;
    }

    /** Enters the earlier runs' spend, recaps and commit status into the database, before the first decision. */
    void restoreOnce(Loop loop, CarriedSpendStore spend) {
        if (!restored) {
            database.runFenced(loop, () -> {
                spend.add(loop, earlier);
                database.record(
                        loop,
                        earlier.recaps().stream()
                                .<LoopEvent>map(RunEvent.Recapped::new)
                                .toList());
                // Not from "earlier", which no longer says how the last run ended if the limits were renewed.
                Snapshot snapshot = lease.lastSnapshot();
                CarriedState carried = CarriedStateCodec.decode(
                                snapshot.statusSource().trailer())
                        .orElse(null);
                CommitStatusRules.sentEarlier(snapshot, carried, clock.instant())
                        .ifPresent(sent -> database.record(loop, new RunEvent.CommitStatusSent(sent)));
            });
            restored = true;
        }
    }

    List<LoopEvent> findSettledCommands(Snapshot snapshot, StoredLoop stored) {
        return TakeoverRules.forRun(commandsBeforeRenewal, snapshot, stored);
    }

    /** Returns the step to take. The lease is taken only once there is something to do, which a finished loop has not. */
    Step prepare(Step decided, Snapshot snapshot, StoredLoop stored, LoopPolicy policy) {
        modelMayBeRunning = false;
        Instant now = clock.instant();
        Step step = CarriedStateRules.insteadOf(decided, earlier, snapshot, stored, policy, now);
        boolean onlyReads = step instanceof Step.InspectFixes
                || step instanceof Step.ReadChecks
                || step instanceof Step.StayInactive
                || step.isReadBack()
                || !snapshot.pullRequest().isOpen()
                || (CarriedStateRules.isConvergedAlready(earlier, step, snapshot, stored)
                        && CommitStatusRules.isUpToDate(step, snapshot, stored, policy, now));
        if (onlyReads && !wantsLease) {
            return step;
        }
        Optional<Step.Wait> wait = lease.acquire(
                () -> StatusCommentText.of(LoopStatus.during(lease.notHeld(), stored), stored, List.of(), List.of())
                        .body());
        if (wait.isEmpty() && step instanceof Step.Executable) {
            CarriedState state = CarriedStateRules.before(
                    step, stateAt(LoopStatus.during(step, stored), snapshot, stored), snapshot, stored, now);
            if (CarriedStateRules.needsSaving(state, lease.saved()) || step instanceof Step.AcknowledgeCommand) {
                wait = lease.save(state);
            }
        }
        return wait.isPresent() ? wait.get() : step;
    }

    /** Returns a wait unless the run may write now. */
    Optional<Step.Wait> beforeWrite() {
        wantsLease = true;
        return lease.isHeld() ? Optional.empty() : Optional.of(lease.notHeld());
    }

    /** Returns a wait unless the comment holds more than the model has used, with room for its next call. */
    synchronized Optional<Step.Wait> beforeModelCall(StoredLoop.EstimatedSpend spent) {
        if (!lease.isHeld()) {
            return Optional.of(lease.notHeld());
        }
        modelMayBeRunning = true;
        CarriedState saved = lease.saved();
        CarriedState.Used used = saved.used();
        double dollars = RESERVED_SHARE * limits.spend().perLoop();
        long tokens = (long) (RESERVED_SHARE * limits.spend().tokensPerLoop());
        double dollarsLeft = used.modelDollars() - spent.inRun().model();
        long tokensLeft = used.unpricedTokens() - spent.unpricedTokensInRun();
        if (dollarsLeft >= dollars / 2 && tokensLeft >= tokens / 2) {
            return Optional.empty();
        }
        try {
            return lease.checkAndSave(saved.withUsed(used.plusModel(dollars - dollarsLeft, tokens - tokensLeft)));
        } catch (GitHubException e) {
            return Optional.of(new Step.Wait(
                    new Cause.GitHubUnavailable(String.valueOf(e.getMessage())),
                    e.until().orElse(clock.instant().plus(limits.backoff().after(3)))));
        }
    }

    CarriedState stateAt(LoopStatus status, Snapshot snapshot, StoredLoop stored) {
        return CarriedStateRules.current(status, snapshot, stored, earlier, limits, clock.instant());
    }

    /** The state at the run's end. A call that was cut off may never report its cost, so its reserve stays. */
    public CarriedState lastState(LoopStatus status, StoredLoop stored) {
        if (!restored) {
            return earlier;
        }
        CarriedState state = stateAt(status, lease.lastSnapshot(), stored);
        CarriedState.Used used = state.used();
        CarriedState.Used reserved = lease.saved().used();
        return modelMayBeRunning && status.cause() instanceof Cause.RunEnded
                ? state.withUsed(used.plusModel(
                        Math.max(0, reserved.modelDollars() - used.modelDollars()),
                        Math.max(0, reserved.unpricedTokens() - used.unpricedTokens())))
                : state;
    }
}
