package io.reviewloop.worker;

import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Recap;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Gives a task to Copilot CLI only while that qualifies.
 *
 * @param fallsBack whether the rules worker takes the task on a machine where Copilot CLI has never been made to work
 */
public record QualifiedWorker(CopilotWorker copilot, Qualification qualification, boolean fallsBack) implements Worker {
    private interface Call<T> {
        T on(Worker worker) throws Failure;
    }

    @Override
    public void prepare() {
        qualification.obstacle();
    }

    @Override
    public String name() {
        return expected().name();
    }

    @Override
    public List<String> warnings() {
        return qualification
                .knownObstacle()
                .map(obstacle -> standIn(obstacle)
                        .map(Worker::warnings)
                        .orElse(List.of(obstacle.failure().reason())))
                .orElse(List.of());
    }

    @Override
    public boolean canFix(Finding finding) {
        return expected().canFix(finding);
    }

    @Override
    public List<Judgement> triage(Brief brief, List<Assignment> assignments, Worktree worktree) throws Failure {
        return call(worker -> worker.triage(brief, assignments, worktree));
    }

    @Override
    public List<FixResult> fix(
            Brief brief, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws Failure {
        return call(worker -> worker.fix(brief, assignments, failed, worktree));
    }

    @Override
    public Recap.Advice recap(Brief brief, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws Failure {
        return call(worker -> worker.recap(brief, rounds, signals, worktree));
    }

    /** Who would get the next task, by what is known already. */
    private Worker expected() {
        return qualification.knownObstacle().flatMap(this::standIn).orElse(copilot);
    }

    /** A model that has worked here, or whose provider is only down, is waited for. The rules would decide in its place. */
    private Optional<Worker> standIn(Qualification.Obstacle obstacle) {
        return fallsBack && !obstacle.passedBefore() && obstacle.failure().kind() != WorkerFailure.Kind.OUTAGE
                ? Optional.of(new RulesWorker(obstacle.failure().reason()))
                : Optional.empty();
    }

    private <T> T call(Call<T> task) throws Failure {
        Qualification.Obstacle obstacle = qualification.obstacle().orElse(null);
        if (obstacle == null) {
            return task.on(copilot);
        }
        Optional<Worker> standIn = standIn(obstacle);
        if (standIn.isPresent()) {
            return task.on(standIn.get());
        }
        if (obstacle.failure().isUnavailable()) {
            throw new Failure(obstacle.failure());
        }
        throw new Problem(
                Problem.Kind.UPSTREAM,
                obstacle.failure().reason() + " A loop that stopped for this goes on when it is resumed.");
    }
}
