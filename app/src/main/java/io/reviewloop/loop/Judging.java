package io.reviewloop.loop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.ledger.Store;
import io.reviewloop.model.Change;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Ledger;
import io.reviewloop.model.Recap;
import io.reviewloop.rules.Drift;
import io.reviewloop.rules.Triage;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Mirror;
import io.reviewloop.workspace.Worktree;
import java.time.Clock;
import java.util.List;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Has the worker triage findings and give recap verdicts. A judge that fails leaves the matter to a person. */
@Component
record Judging(Worker worker, Briefs briefs, Store store, Clock clock) {
    private static final int FINDINGS_PER_TASK = 5;

    void triage(Context context, List<Finding> findings) {
        Worker.Brief brief = briefs.of(context);
        try (Worktree worktree =
                context.base().mirror().checkOut(context.snapshot().head())) {
            // A thread comes with its code. A finding in a review's body does not.
            findings.stream()
                    .filter(finding -> finding.remark().code().isEmpty())
                    .forEach(finding -> store.findings()
                            .setCode(
                                    finding.id(),
                                    worktree.excerpt(
                                            finding.remark().path(),
                                            requireNonNullElse(finding.remark().line(), 1))));
            for (int from = 0; from < findings.size(); from += FINDINGS_PER_TASK) {
                List<Finding> batch = findings.subList(from, Math.min(from + FINDINGS_PER_TASK, findings.size()));
                Function<Finding, Decision> decisions =
                        judge(brief, batch.stream().map(context::assignment).toList(), worktree);
                store.fenced(
                        context.loop(),
                        () -> batch.forEach(
                                finding -> store.findings().decide(finding.id(), decisions.apply(finding))));
            }
        }
    }

    private Function<Finding, Decision> judge(Worker.Brief brief, List<Worker.Assignment> batch, Worktree worktree) {
        try {
            List<Judgement> judgements = worker.triage(brief, batch, worktree);
            return finding -> Triage.accept(finding, judgements, brief.rubric());
        } catch (Worker.Failure e) {
            return finding -> Decision.unsure("The judge failed. " + e.getMessage());
        }
    }

    void recap(Context context) {
        Worker.Brief brief = briefs.of(context);
        Mirror mirror = context.base().mirror();
        Ledger ledger = context.ledger();
        List<Change> pushes = ledger.changes(Change.State.PUSHED);
        List<Recap.Signal> signals = Drift.signals(originalDiff(context, pushes), pushes);
        List<Worker.PastRound> history = ledger.rounds().stream()
                .map(round -> new Worker.PastRound(
                        round, ledger.findings(finding -> finding.remark().round() == round.round())))
                .toList();
        Recap.Advice advice;
        try (Worktree worktree = mirror.checkOut(context.snapshot().head())) {
            advice = worker.recap(brief, history, signals, worktree);
        } catch (Worker.Failure e) {
            advice = new Recap.Advice(Recap.Verdict.HAND_OFF, List.of(), "The judge failed. " + e.getMessage());
        }
        var recap = new Recap(
                context.snapshot().round(),
                advice.verdict(),
                false,
                advice.verdict(),
                advice.rationale(),
                advice.revertRounds(),
                signals,
                clock.instant());
        store.fenced(context.loop(), () -> store.recaps().add(context.loop().id(), recap));
    }

    /** The pull request before our first commit. */
    private static List<FileStat> originalDiff(Context context, List<Change> pushes) {
        Mirror mirror = context.base().mirror();
        String before =
                pushes.isEmpty() ? context.snapshot().head() : pushes.get(0).baseOid();
        context.branch().require(before);
        return mirror.statsSinceFork(context.base().commit(), before);
    }
}
