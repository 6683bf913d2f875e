package io.reviewloop.loop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.diffcheck.DiffCheck;
import io.reviewloop.ledger.Store;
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
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Has the worker triage findings, those that it has met before aside. A judge that fails leaves the matter to a person. */
@Component
record Judging(Worker worker, Briefs briefs, DiffCheck check, Store store) {

    void triage(Context context, List<Finding> untriaged) {
        Worker.Brief brief = briefs.of(context);
        try (Worktree worktree =
                context.base().mirror().checkOut(context.snapshot().head())) {
            // A thread comes with its code. A finding in a review's body does not.
            untriaged.stream()
                    .filter(finding -> finding.remark().code().isEmpty())
                    .forEach(finding -> store.findings()
                            .setCode(
                                    finding.id(),
                                    worktree.excerpt(
                                            finding.remark().path(),
                                            requireNonNullElse(finding.remark().line(), 1))));
            List<Finding> findings = untriaged.stream()
                    .filter(finding -> !recall(context, finding))
                    .toList();
            for (List<Finding> batch : Lists.batches(findings, Worker.FINDINGS_PER_TASK)) {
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
            return finding -> {
                Decision said = Triage.accept(finding, judgements, brief.rubric());
                return new Decision(said.action(), said.rule(), check.withoutSecrets(said.rationale()));
            };
        } catch (Worker.Failure e) {
            return finding -> Decision.unsure("The judge failed. " + e.getMessage());
        }
    }

    private boolean recall(Context context, Finding finding) {
        Optional<Repeats.Recollection> memory =
                Repeats.recall(finding, context.ledger(), (earlier, later) -> moves(context, earlier, later));
        memory.ifPresent(known -> store.fenced(context.loop(), () -> {
            store.findings().decide(finding.id(), known.decision());
            store.findings().setNote(finding.id(), known.note());
        }));
        return memory.isPresent();
    }

    private static Optional<FileDiff> moves(Context context, Finding earlier, Finding later) {
        String from = reviewedCommit(context, earlier);
        String to = reviewedCommit(context, later);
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

    private static String reviewedCommit(Context context, Finding finding) {
        return context.ledger().reviews().stream()
                .filter(review -> review.id().equals(finding.remark().reviewId()))
                .findFirst()
                .map(SeenReview::commitOid)
                .orElse(context.snapshot().head());
    }
}
