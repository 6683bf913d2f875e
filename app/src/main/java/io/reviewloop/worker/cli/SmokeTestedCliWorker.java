package io.reviewloop.worker.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.worker.rules.NoModelWorker;
import io.reviewloop.workspace.git.Worktree;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A worker that gives a task to a CLI only while it passes its smoke runs.
 *
 * @param fallsBack whether the rules worker takes the task on a machine where the CLI has never worked
 */
public record SmokeTestedCliWorker(CliWorker cliWorker, SmokeRunTracker smokeRuns, boolean fallsBack)
        implements Worker {

    @Override
    public void prepare() {
        smokeRuns.checkForFailure();
    }

    @Override
    public String name() {
        return expectedWorker().name();
    }

    @Override
    public List<String> warnings() {
        return smokeRuns
                .cachedFailure()
                .map(failedRun -> fallback(failedRun)
                        .map(Worker::warnings)
                        .orElse(List.of(failedRun.failure().reason())))
                .orElse(List.of());
    }

    @Override
    public boolean canFix(Finding finding) {
        return expectedWorker().canFix(finding);
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return call(worker -> worker.triage(taskContext, assignments, worktree));
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        return call(worker -> worker.fix(taskContext, assignments, failed, worktree));
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return call(worker -> worker.secondOpinion(taskContext, assignments, worktree));
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        return call(worker -> worker.recap(taskContext, rounds, signals, worktree));
    }

    /** Returns the worker that would get the next task, based on the last check. */
    private Worker expectedWorker() {
        return smokeRuns.cachedFailure().flatMap(this::fallback).orElse(cliWorker);
    }

    /**
     * There is no fallback if a model has worked here before or its provider is only down. Waiting is better than
     * letting the rules worker decide in the model's place.
     */
    private Optional<Worker> fallback(SmokeRunTracker.FailedRun failedRun) {
        return fallsBack && !failedRun.passedBefore() && failedRun.failure().kind() != WorkerFailure.Kind.OUTAGE
                ? Optional.of(new NoModelWorker(failedRun.failure().reason()))
                : Optional.empty();
    }

    private <T> WorkerResult<T> call(Function<Worker, WorkerResult<T>> task) {
        SmokeRunTracker.FailedRun failedRun = smokeRuns.checkForFailure().orElse(null);
        if (failedRun == null) {
            return task.apply(cliWorker);
        }
        Optional<Worker> fallback = fallback(failedRun);
        if (fallback.isPresent()) {
            return task.apply(fallback.get());
        }
        if (failedRun.failure().isUnavailable()) {
            return new WorkerResult.Failed<>(failedRun.failure());
        }
        throw new Problem(
                Problem.Kind.UPSTREAM,
                failedRun.failure().reason() + " A loop that stopped for this goes on when it is resumed.");
    }
}
