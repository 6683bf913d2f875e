package io.reviewloop.loop;

import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.ledger.Store;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileDiff;
import io.reviewloop.model.Finding;
import io.reviewloop.model.Judgement;
import io.reviewloop.model.Lists;
import io.reviewloop.model.SeenReview;
import io.reviewloop.rules.Repeats;
import io.reviewloop.rules.Triage;
import io.reviewloop.worker.Worker;
import io.reviewloop.workspace.Worktree;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Has the worker triage findings, those that it has met before aside. Each batch is stored as soon as it is judged. */
@Component
record Judging(Worker worker, WorkerTasks tasks, Briefs briefs, DiffCheck check, Store store) {

    void triage(Context context, List<Finding> untriaged) {
        Worker.Brief brief = briefs.of(context);
        try (Worktree worktree =
                context.base().mirror().checkOut(context.snapshot().head())) {
            List<Finding> findings = untriaged.stream()
                    .map(finding -> withExcerpt(finding, worktree))
                    .filter(finding -> !recall(context, finding))
                    .toList();
            for (List<Finding> batch : Lists.batches(findings, Worker.FINDINGS_PER_TASK)) {
                List<Worker.Assignment> assignments = batch.stream()
                        .map(finding -> context.assignment(finding)
                                .withCandidates(Repeats.candidates(finding, context.ledger())))
                        .toList();
                judge(context, brief, assignments, worktree);
            }
        }
    }

    /** A thread comes with its code. A finding in a review's body does not. */
    private Finding withExcerpt(Finding finding, Worktree worktree) {
        Finding.Remark remark = finding.remark();
        if (!remark.code().isEmpty() || remark.line() == null) {
            return finding;
        }
        String code = worktree.excerpt(remark.path(), remark.line());
        store.findings().setCode(finding.id(), code);
        return finding.withCode(code);
    }

    private void judge(Context context, Worker.Brief brief, List<Worker.Assignment> batch, Worktree worktree) {
        List<Finding> findings = batch.stream().map(Worker.Assignment::finding).toList();
        UUID task = WorkerTasks.idOf("triage "
                + findings.stream()
                        .map(finding -> finding.id() + "." + finding.revision())
                        .toList());
        List<Judgement> judgements = tasks.run(context.loop(), task, "The judge", brief, told -> {
            List<Judgement> answer = worker.triage(told, batch, worktree);
            WorkerTasks.requireAnyOf(findings, answer.stream().map(Judgement::findingId));
            return answer;
        });
        // Looking for secrets can run `gh`, so the decisions are made before the transaction.
        List<Runnable> writes = batch.stream()
                .map(assignment -> recordingOf(context, brief, assignment, judgements))
                .toList();
        store.fenced(context.loop(), () -> writes.forEach(Runnable::run));
    }

    private Runnable recordingOf(
            Context context, Worker.Brief brief, Worker.Assignment assignment, List<Judgement> judgements) {
        Finding finding = assignment.finding();
        Optional<Repeats.Recollection> repeat = Triage.repeated(finding, judgements, assignment.candidates())
                .flatMap(earlier -> Repeats.asRepeatOf(earlier, finding, context.ledger()));
        if (repeat.isPresent()) {
            return () -> recordRepeat(finding, repeat.get());
        }
        Decision said = Triage.accept(finding, judgements, brief.rubric());
        var decision = new Decision(said.action(), said.rule(), check.withoutSecrets(said.rationale()));
        return () -> store.findings().decide(finding.id(), decision);
    }

    private boolean recall(Context context, Finding finding) {
        Optional<Repeats.Recollection> memory = Repeats.recall(
                finding, context.ledger(), (earlier, later) -> moves(context, earlier, later), context::overviewOf);
        memory.ifPresent(known -> store.fenced(context.loop(), () -> recordRepeat(finding, known)));
        return memory.isPresent();
    }

    private void recordRepeat(Finding finding, Repeats.Recollection repeat) {
        store.findings().decide(finding.id(), repeat.decision());
        store.findings().setNote(finding.id(), repeat.note());
    }

    private static Optional<FileDiff> moves(Context context, Finding earlier, Finding later) {
        CommitId from = reviewedCommit(context, earlier);
        CommitId to = reviewedCommit(context, later);
        return from.equals(to)
                        || !context.branch().retrieve(from)
                        || !context.branch().retrieve(to)
                ? Optional.empty()
                : context
                        .base()
                        .mirror()
                        .log()
                        .changesTo(Set.of(earlier.remark().path()), from, to)
                        .stream()
                        .findFirst();
    }

    private static CommitId reviewedCommit(Context context, Finding finding) {
        return context.ledger().reviews().stream()
                .filter(review -> review.id().equals(finding.remark().reviewId()))
                .findFirst()
                .map(SeenReview::commitOid)
                .orElse(context.snapshot().head());
    }
}
