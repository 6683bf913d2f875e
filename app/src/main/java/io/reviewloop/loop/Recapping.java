package io.reviewloop.loop;

import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Recap;
import io.reviewloop.model.Round;
import io.reviewloop.rules.Drift;
import io.reviewloop.rules.ThreadIntake;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Worktree;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.stereotype.Component;

/** Gathers the evidence for a recap, and has the worker weigh it. */
@Component
record Recapping(
        Worker worker,
        WorkerTasks tasks,
        Briefs briefs,
        OwnWork ownWork,
        RevertOrders reverts,
        DiffCheck check,
        Store store,
        Clock clock) {
    void recap(Context context, boolean atLimit) {
        Worker.Brief brief = briefs.of(context);
        List<Drift.Commit> commits = ownWork.commits(context);
        List<Recap.Signal> signals = Drift.signals(ownWork.scope(context), commits, context.ledger());
        // The ledger lacks the threads that were resolved before it saw them.
        Map<Integer, List<Finding>> findings = Stream.concat(
                        context.ledger().findings().stream(),
                        ThreadIntake.settledThreads(context.snapshot(), context.ledger()).stream())
                .collect(Collectors.groupingBy(finding -> finding.remark().round()));
        List<Worker.PastRound> history = context.ledger().rounds().stream()
                .map(round -> pastRound(round, findings.getOrDefault(round.round(), List.of()), commits))
                .toList();
        Recap.Advice advice = ask(context, brief, history, signals, atLimit);
        var recap = new Recap(
                context.snapshot().round(),
                advice.verdict(),
                false,
                advice.verdict(),
                check.withoutSecrets(advice.rationale()),
                advice.revertRounds(),
                signals,
                false,
                clock.instant());
        store.fenced(context.loop(), () -> {
            store.recaps().add(context.loop().id(), recap);
            if (recap.verdict() == Recap.Verdict.REVERT_AND_SHIP && !atLimit) {
                reverts.place(context.ledger(), change -> recap.revertRounds().contains(change.round()));
            }
        });
    }

    private Recap.Advice ask(
            Context context,
            Worker.Brief brief,
            List<Worker.PastRound> history,
            List<Recap.Signal> signals,
            boolean atLimit) {
        UUID task = WorkerTasks.idOf("recap " + context.snapshot().round());
        try (Worktree worktree =
                context.base().mirror().checkOut(context.snapshot().head())) {
            return tasks.run(
                    context.loop(), task, "The judge", brief, told -> worker.recap(told, history, signals, worktree));
        } catch (WorkerTasks.OutOfTries e) {
            // Whoever resumes has to know that this also renews the limit.
            throw atLimit
                    ? new WorkerTasks.OutOfTries(
                            "The loop has reached its limit of rounds or spending, which resuming renews, and there is no recap. "
                                    + e.getMessage())
                    : e;
        }
    }

    private static Worker.PastRound pastRound(Round round, List<Finding> findings, List<Drift.Commit> commits) {
        List<Drift.Commit> pushed = commits.stream()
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
