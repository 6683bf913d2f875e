package io.reviewloop.worker;

import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Recap;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a task to Copilot CLI only while that qualifies.
 *
 * @param fallsBack whether the rules worker takes the task otherwise. If not, the loop hands off with nothing decided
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
        return fallsBack
                ? expected().warnings()
                : qualification.knownObstacle().stream().toList();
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
        return qualification
                .knownObstacle()
                .filter(why -> fallsBack)
                .<Worker>map(RulesWorker::new)
                .orElse(copilot);
    }

    private <T> T call(Call<T> task) throws Failure {
        String obstacle = qualification.obstacle().orElse(null);
        if (obstacle != null && fallsBack) {
            return task.on(new RulesWorker(obstacle));
        }
        if (obstacle != null) {
            throw new Problem(
                    Problem.Kind.UPSTREAM, obstacle + " A loop that stopped for this goes on when it is resumed.");
        }
        try {
            return task.on(copilot);
        } catch (Failure e) {
            // If the cause lasts, every other finding would be escalated for it too.
            qualification.doubt();
            throw e;
        }
    }
}
