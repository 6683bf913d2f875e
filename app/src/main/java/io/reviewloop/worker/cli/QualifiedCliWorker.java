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
 * A worker that gives a task to a CLI only while it passes its qualification.
 *
 * @param fallsBack whether the rules worker takes the task on a machine where the CLI has never worked
 */
public record QualifiedCliWorker(CliWorker cliWorker, CliQualification qualification, boolean fallsBack)
        implements Worker {

    @Override
    public void prepare() {
        qualification.checkForFailure();
    }

    @Override
    public String name() {
        return expectedWorker().name();
    }

    @Override
    public List<String> warnings() {
        return qualification
                .cachedFailure()
                .map(failedQualification -> fallback(failedQualification)
                        .map(Worker::warnings)
                        .orElse(List.of(failedQualification.failure().reason())))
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
        return qualification.cachedFailure().flatMap(this::fallback).orElse(cliWorker);
    }

    /**
     * There is no fallback if a model has worked here before or its provider is only down. Waiting is better than
     * letting the rules worker decide in the model's place.
     */
    private Optional<Worker> fallback(CliQualification.FailedQualification failedQualification) {
        return fallsBack
                        && !failedQualification.passedBefore()
                        && failedQualification.failure().kind() != WorkerFailure.Kind.OUTAGE
                ? Optional.of(new NoModelWorker(failedQualification.failure().reason()))
                : Optional.empty();
    }

    private <T> WorkerResult<T> call(Function<Worker, WorkerResult<T>> task) {
        CliQualification.FailedQualification failedQualification =
                qualification.checkForFailure().orElse(null);
        if (failedQualification == null) {
            return task.apply(cliWorker);
        }
        Optional<Worker> fallback = fallback(failedQualification);
        if (fallback.isPresent()) {
            return task.apply(fallback.get());
        }
        if (failedQualification.failure().isUnavailable()) {
            return new WorkerResult.Failed<>(failedQualification.failure());
        }
        throw new Problem(
                Problem.Kind.UPSTREAM,
                failedQualification.failure().reason() + " A loop that stopped for this goes on when it is resumed.");
    }
}
