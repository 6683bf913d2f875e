package io.reviewloop.loop.steps;

import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.rules.DeclineRules;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import io.reviewloop.review.Action;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.DeclineChecks;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.Worktree;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;
import java.util.function.Supplier;
import org.springframework.stereotype.Component;

/** Asks the worker to test the declines of claimed defects, and stores each batch once it is answered. */
@Component
record SecondOpinionExecutor(
        Worker worker,
        WorkerTaskRunner tasks,
        Supplier<DeclineChecks> checks,
        DiffCheck diffCheck,
        LoopDatabase database) {

    Optional<PendingTask> ask(StepContext context, Worker.TaskContext taskContext, List<Finding> declined) {
        var rules = new DeclineRules(checks.get(), context.quoteChecker(), diffCheck::withoutSecrets);
        if (!rules.checks().secondOpinion()) {
            store(context, declined, rules::withoutSecondOpinion);
            return Optional.empty();
        }
        for (List<Finding> batch : Lists.batches(declined, Worker.FINDINGS_PER_TASK)) {
            WorkerResult<List<SecondOpinion.Answer>> result = run(context, taskContext, batch);
            if (!(result instanceof WorkerResult.Answered<List<SecondOpinion.Answer>> answered)) {
                return result.pending();
            }
            store(context, batch, finding -> {
                Decision decision = rules.afterSecondOpinion(finding, answered.answer());
                // A confirmed decline is still the judge's decision.
                return decision.action() == Action.DECLINE ? decision : decision.withMadeBy(answered.madeBy());
            });
        }
        return Optional.empty();
    }

    private WorkerResult<List<SecondOpinion.Answer>> run(
            StepContext context, Worker.TaskContext taskContext, List<Finding> batch) {
        List<Worker.Assignment> assignments =
                batch.stream().map(context::assignment).toList();
        try (Worktree worktree = context.checkOutHead()) {
            return tasks.run(
                    context.loop(),
                    WorkerTaskRunner.idOf("second opinion", batch),
                    "The second opinion",
                    taskContext.withDiff(context.diffFor(batch)),
                    attempt -> worker.secondOpinion(attempt, assignments, worktree)
                            .map(answer -> {
                                WorkerTaskRunner.requireAnyAnswered(
                                        batch, answer.stream().map(SecondOpinion.Answer::findingId));
                                return answer;
                            }));
        }
    }

    private void store(StepContext context, List<Finding> findings, Function<Finding, Decision> decide) {
        database.record(
                context.loop(),
                findings.stream()
                        .map(finding -> new FindingEvent.Decided(finding.id(), decide.apply(finding)))
                        .toList());
    }
}
