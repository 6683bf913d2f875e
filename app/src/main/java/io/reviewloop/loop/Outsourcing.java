package io.reviewloop.loop;

import io.reviewloop.ledger.OutsideTasks;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Loop;
import io.reviewloop.model.OutsideTask;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Step;
import io.reviewloop.worker.ExternalWorker;
import io.reviewloop.worker.Worker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.springframework.stereotype.Component;

/**
 * The pass's side of the external worker: it puts the worker's questions up as tasks, and has the loop rest until they
 * are answered. With any other worker it does nothing.
 */
@Component
record Outsourcing(Worker worker, OutsideTasks tasks, Progress progress, Store store, Clock clock) {
    /** An answer wakes the loop. This is for a wake-up that a crash has lost. */
    private static final Duration LOOK_AGAIN = Duration.ofMinutes(10);

    /** An agent that is running claims a task sooner than this, so after it people are told. */
    private static final Duration UNCLAIMED_TOO_LONG = Duration.ofMinutes(10);

    private record Work(OutsideTask.Kind kind, String key) {}

    /** The wait that stands in for a step whose task is still open. It costs no slot, checkout or build. */
    Optional<Step.Wait> waitInsteadOf(Step step, Snapshot snapshot, Loop loop) {
        OutsideTask open = isInUse() ? tasks.openOf(loop.id()).orElse(null) : null;
        if (open == null) {
            return Optional.empty();
        }
        if (workOf(step, snapshot)
                .filter(work -> work.key().equals(open.step()))
                .isPresent()) {
            Instant now = clock.instant();
            Step.Wait wait = waitFor(open, now);
            if (open.claimAt(now).isEmpty() && !now.isBefore(overdueAt(open))) {
                progress.announceUnclaimed(loop, wait, open.id());
            }
            return Optional.of(wait);
        }
        if (!open.question().head().equals(snapshot.head()) || hasMovedOn(step)) {
            store.fenced(loop, () -> tasks.withdraw(loop.id()));
        }
        return Optional.empty();
    }

    /** A pause, or a write that is being read back, only puts the work off. */
    private static boolean hasMovedOn(Step step) {
        return step instanceof Step.RequestReview
                || (step instanceof Step.Rest
                        && !(step instanceof Step.Remain || step instanceof Step.Pause || step.isReadBack()));
    }

    private static Instant overdueAt(OutsideTask task) {
        return task.createdAt().plus(UNCLAIMED_TOO_LONG);
    }

    private static Step.Wait waitFor(OutsideTask task, Instant now) {
        String name = "%s task %d".formatted(task.question().kind().label(), task.id());
        return task.claimAt(now)
                .map(claim -> new Step.Wait(
                        Step.Cause.AGENT,
                        claim.until(),
                        "An outside agent has claimed %s. If it has not answered by %s, the task can be claimed again."
                                .formatted(name, Prose.time(claim.until()))))
                .orElseGet(() -> new Step.Wait(
                        Step.Cause.AGENT,
                        now.isBefore(overdueAt(task)) ? overdueAt(task) : now.plus(LOOK_AGAIN),
                        "Waiting for an outside agent to claim %s. Have yours call claim_task over MCP or POST /api/v1/tasks/claim, or choose another reviewloop.worker.kind."
                                .formatted(name)));
    }

    void carryOut(Step step, Context context, BiConsumer<Step, Context> executor) {

        Work work = isInUse() ? workOf(step, context.snapshot()).orElse(null) : null;
        if (work == null) {
            executor.accept(step, context);
            return;
        }
        Loop loop = context.loop();
        try {
            executor.accept(step, context);
            store.fenced(loop, () -> tasks.useUp(loop.id(), work.kind()));
        } catch (WorkerTasks.OutOfTries e) {
            // Otherwise a resume would read the same answers again.
            store.fenced(loop, () -> tasks.useUp(loop.id(), work.kind()));
            throw e;
        } catch (ExternalWorker.Unanswered e) {
            store.fenced(loop, () -> {
                // The answer may have come since the worker looked.
                if (tasks.answerTo(e.question().key()).isEmpty()) {
                    tasks.ask(loop.id(), e.question(), work.key(), clock.instant());
                }
            });
        }
    }

    private boolean isInUse() {
        return worker instanceof ExternalWorker;
    }

    private static Optional<Work> workOf(Step step, Snapshot snapshot) {
        if (step instanceof Step.Triage triage) {
            return work(OutsideTask.Kind.TRIAGE, snapshot, triage.findings());
        }
        if (step instanceof Step.Fix fix) {
            return work(OutsideTask.Kind.FIX, snapshot, fix.findings());
        }
        return step instanceof Step.RunRecap ? work(OutsideTask.Kind.RECAP, snapshot, List.of()) : Optional.empty();
    }

    private static Optional<Work> work(OutsideTask.Kind kind, Snapshot snapshot, List<Finding> findings) {
        return Optional.of(new Work(kind, ExternalWorker.key(kind, snapshot.pullRequest(), findings)));
    }
}
