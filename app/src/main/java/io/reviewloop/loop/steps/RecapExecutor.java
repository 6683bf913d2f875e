package io.reviewloop.loop.steps;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.events.StepOutcomes;
import io.reviewloop.loop.rules.DriftDetector;
import io.reviewloop.loop.rules.ReviewThreadObserver;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.Worktree;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Collects the evidence for a recap, and asks the worker for a verdict. */
@Component
record RecapExecutor(
        Worker worker,
        WorkerTaskRunner tasks,

        OwnCommitReader ownCommits,

        DiffCheck diffCheck,
        LoopDatabase database,
        Clock clock) {
    Optional<PendingTask> recap(StepContext context, Worker.TaskContext taskContext, boolean atLimit) {
        List<DriftDetector.Commit> commits = ownCommits.commits(context);
        List<Recap.Signal> signals = DriftDetector.signals(ownCommits.scope(context), commits, context.stored());
        // The database lacks the threads that were resolved before we first saw them.
        Map<Integer, List<Finding>> findings = Stream.concat(
                        context.stored().findings().stream(),
                        ReviewThreadObserver.unstoredThreads(context.snapshot(), context.stored()).stream())
                .collect(Collectors.groupingBy(finding -> finding.remark().round()));
        List<Worker.PastRound> history = context.stored().rounds().stream()
                .map(round -> pastRound(round, findings.getOrDefault(round.round(), List.of()), commits))
                .toList();
        UUID task = WorkerTaskRunner.idOf("recap " + context.round());
        WorkerResult<Recap.Advice> result;
        try (Worktree worktree = context.checkOutHead()) {
            result = tasks.run(
                    context.loop(),
                    task,
                    "The judge",
                    taskContext,
                    attempt -> worker.recap(attempt, history, signals, worktree));
        } catch (HandOffException e) {
            // The person who resumes has to know that resuming also renews the limit.
            throw atLimit ? new HandOffException(new Cause.NoRecapAtLimit(e.reason())) : e;
        }
        if (!(result instanceof WorkerResult.Answered<Recap.Advice> answered)) {
            return result.pending();
        }
        Recap.Advice advice = answered.answer();
        var recap = new Recap(
                        context.round(),
                        advice.verdict(),
                        false,
                        advice.verdict(),
                        diffCheck.withoutSecrets(advice.rationale()),
                        advice.revertRounds(),
                        signals,
                        false,
                        clock.instant())
                .withJudgedBy(answered.madeBy());
        database.record(context.loop(), StepOutcomes.ofRecap(context.stored(), recap, atLimit));
        return Optional.empty();
    }

    private static Worker.PastRound pastRound(Round round, List<Finding> findings, List<DriftDetector.Commit> commits) {
        List<DriftDetector.Commit> pushed = commits.stream()
                .filter(commit -> commit.round() == round.round())
                .toList();
        return new Worker.PastRound(
                round.round(),
                pushed.isEmpty() ? null : pushed.get(pushed.size() - 1).oid(),
                pushed.stream()
                        .flatMap(commit -> commit.files().stream())
                        .map(FileDiff::path)
                        .distinct()
                        .toList(),
                findings);
    }
}
