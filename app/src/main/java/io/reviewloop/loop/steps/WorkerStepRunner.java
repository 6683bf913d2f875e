package io.reviewloop.loop.steps;

import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.worker.LoopStep;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.Worker;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Runs the steps that need the worker, and makes the loop wait while a task is pending. */
@Component
public record WorkerStepRunner(
        Worker worker,
        TaskContextFactory taskContexts,
        WorkSlotLimiter slots,
        LoopStatusRecorder statusRecorder,
        StatusCommentUpdater statusComment,
        LoopDatabase database) {
    /** Returns a wait that replaces a step whose task is still pending. */
    public Optional<Step.Wait> waitInsteadOf(Step step, Snapshot snapshot, Loop loop) {
        return worker.beforeStep(loopStep(step, snapshot, loop)).map(task -> waitFor(task, loop));
    }

    /** {@code executor} returns the task that keeps it from finishing, if there is one. */
    Optional<Step.Wait> run(
            Step step, StepContext context, Function<Worker.TaskContext, Optional<PendingTask>> executor) {
        LoopStep loopStep = loopStep(step, context.snapshot(), context.loop());
        return slots.call(context.loop(), () -> {
            try {
                Optional<PendingTask> pending = executor.apply(taskContexts.of(context, loopStep));
                if (pending.isEmpty()) {
                    worker.afterStep(loopStep);
                }
                return pending.map(task -> waitFor(task, context.loop()));
            } catch (SpendCapException e) {
                return Optional.of(stopAtCap(e.step(), context));
            } catch (HandOffException e) {
                if (e.reason() instanceof Cause.WorkerRelated) {
                    // Otherwise a resumed loop would read the same unusable answers again.
                    worker.afterStep(loopStep);
                }
                throw e;
            }
        });
    }

    /** The wait for the daily cap can last for hours, so the status comment shows it. */
    private Step.Wait stopAtCap(Step.EndOfPass step, StepContext context) {
        if (step instanceof Step.HandOff handOff) {
            throw new HandOffException(handOff.cause());
        }
        return statusComment
                .update(context.snapshot(), database.reload(context.loop()), step)
                .orElse((Step.Wait) step);
    }

    private LoopStep loopStep(Step step, Snapshot snapshot, Loop loop) {
        return new LoopStep(
                loop.id(),
                snapshot.pullRequest(),
                step.workerTask(),
                step.findings(),
                step.cancelsWorkerTask(),
                writes -> database.runFenced(loop, writes));
    }

    private Step.Wait waitFor(PendingTask task, Loop loop) {
        Cause.Waiting cause = switch (task.awaited()) {
            case CLAIM, OVERDUE_CLAIM -> new Cause.TaskUnclaimed(task.kind().label(), task.id());
            case CLAIMED_ANSWER -> new Cause.TaskClaimed(task.kind().label(), task.id(), task.askAgainAt());
            case CODING_AGENT -> new Cause.CodingAgentWorking();
            case TURN_TO_WRITE -> new Cause.WriteLimit("Waiting for a turn to write, to start the coding agent.");
        };
        var wait = new Step.Wait(cause, task.askAgainAt());
        if (task.awaited() == PendingTask.Awaited.OVERDUE_CLAIM) {
            statusRecorder.announceUnclaimed(loop, wait, task.id());
        }
        return wait;
    }
}
