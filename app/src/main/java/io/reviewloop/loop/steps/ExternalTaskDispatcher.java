package io.reviewloop.loop.steps;

import io.reviewloop.github.Snapshot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.external.ExternalTask;
import io.reviewloop.worker.external.ExternalTaskStore;
import io.reviewloop.worker.external.ExternalWorker;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.function.BiConsumer;
import org.springframework.stereotype.Component;

/**
 * Connects a pass to the external worker: it publishes the worker's questions as tasks, and makes the loop wait until
 * they are answered. With any other worker it does nothing.
 */
@Component
public record ExternalTaskDispatcher(
        Worker worker,
        ExternalTaskStore tasks,
        LoopStatusRecorder loopStatusRecorder,
        LoopDatabase database,
        Clock clock) {
    /** An answer wakes the loop. This interval only covers a wake-up that was lost in a crash. */
    private static final Duration RECHECK_INTERVAL = Duration.ofMinutes(10);

    /** A running agent claims a task sooner than this, so people are notified after this time. */
    private static final Duration UNCLAIMED_ALERT_DELAY = Duration.ofMinutes(10);

    private record Work(ExternalTask.Kind kind, String key) {}

    /** Returns a wait that replaces a step whose task is still open. Waiting needs no work slot, checkout or build. */
    public Optional<Step.Wait> waitInsteadOf(Step step, Snapshot snapshot, Loop loop) {
        ExternalTask open =
                usesExternalWorker() ? tasks.findOpenByLoop(loop.id()).orElse(null) : null;
        if (open == null) {
            return Optional.empty();
        }
        if (workOf(step, snapshot)
                .filter(work -> work.key().equals(open.step()))
                .isPresent()) {
            Instant now = clock.instant();
            Step.Wait wait = waitFor(open, now);
            if (open.activeClaimAt(now).isEmpty() && !now.isBefore(overdueAt(open))) {
                loopStatusRecorder.announceUnclaimed(loop, wait, open.id());
            }
            return Optional.of(wait);
        }
        if (!open.question().head().equals(snapshot.head()) || step.cancelsWorkerTask()) {
            database.runFenced(loop, () -> tasks.withdraw(loop.id()));
        }
        return Optional.empty();
    }

    private static Instant overdueAt(ExternalTask task) {
        return task.createdAt().plus(UNCLAIMED_ALERT_DELAY);
    }

    private static Step.Wait waitFor(ExternalTask task, Instant now) {
        String kind = task.question().kind().label();
        return task.activeClaimAt(now)
                .map(claim -> new Step.Wait(new Cause.TaskClaimed(kind, task.id(), claim.until()), claim.until()))
                .orElseGet(() -> new Step.Wait(
                        new Cause.TaskUnclaimed(kind, task.id()),
                        now.isBefore(overdueAt(task)) ? overdueAt(task) : now.plus(RECHECK_INTERVAL)));
    }

    public void execute(Step.Executable step, StepContext context, BiConsumer<Step.Executable, StepContext> executor) {

        Work work = usesExternalWorker() ? workOf(step, context.snapshot()).orElse(null) : null;
        if (work == null) {
            executor.accept(step, context);
            return;
        }
        Loop loop = context.loop();
        try {
            executor.accept(step, context);
            database.runFenced(loop, () -> tasks.markAnswersUsed(loop.id(), work.kind()));
        } catch (HandOffException e) {
            // Otherwise a resumed loop would read the same answers again.
            database.runFenced(loop, () -> tasks.markAnswersUsed(loop.id(), work.kind()));
            throw e;
        } catch (ExternalWorker.AnswerPendingException e) {
            database.runFenced(loop, () -> {
                // The answer may have arrived since the worker checked.
                if (tasks.findAnswer(e.question().key()).isEmpty()) {
                    tasks.publish(loop.id(), e.question(), work.key(), clock.instant());
                }
            });
        }
    }

    private boolean usesExternalWorker() {
        return worker instanceof ExternalWorker;
    }

    private static Optional<Work> workOf(Step step, Snapshot snapshot) {
        return Optional.ofNullable(step.workerTask())
                .map(kind -> new Work(kind, ExternalWorker.key(kind, snapshot.pullRequest(), step.findings())));
    }
}
