package io.reviewloop.loop.steps;

import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.rules.RepeatedFindingRules;
import io.reviewloop.loop.rules.WorkerAnswerValidator;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.Worktree;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import org.springframework.stereotype.Component;

/** Asks the worker to triage the findings that are not exact repeats, and stores each batch once it is judged. */
@Component
record TriageExecutor(Worker worker, WorkerTaskRunner tasks, DiffCheck diffCheck, LoopDatabase database) {

    Optional<PendingTask> triage(StepContext context, Worker.TaskContext taskContext, List<Finding> untriaged) {
        try (Worktree worktree = context.checkOutHead()) {
            List<Finding> findings = untriaged.stream()
                    .map(finding -> withExcerpt(context, finding, worktree))
                    .filter(finding -> !decideIfExactRepeat(context, finding))
                    .toList();
            for (List<Finding> batch : Lists.batches(findings, Worker.FINDINGS_PER_TASK)) {
                List<Worker.Assignment> assignments = batch.stream()
                        .map(finding -> context.assignment(finding)
                                .withCandidates(RepeatedFindingRules.candidates(finding, context.stored())))
                        .toList();
                Optional<PendingTask> pending = judge(context, taskContext, assignments, worktree);
                if (pending.isPresent()) {
                    return pending;
                }
            }
            return Optional.empty();
        }
    }

    /** A thread includes the commented code, but a finding in a review's body does not. */
    private Finding withExcerpt(StepContext context, Finding finding, Worktree worktree) {
        Finding.Remark remark = finding.remark();
        if (!remark.code().isEmpty() || remark.line() == null) {
            return finding;
        }
        String code = worktree.excerpt(remark.path(), remark.line());
        database.record(context.loop(), new FindingEvent.CodeRead(finding.id(), code));
        return finding.withCode(code);
    }

    private Optional<PendingTask> judge(
            StepContext context, Worker.TaskContext taskContext, List<Worker.Assignment> batch, Worktree worktree) {
        List<Finding> findings = batch.stream().map(Worker.Assignment::finding).toList();
        UUID task = WorkerTaskRunner.idOf("triage "
                + findings.stream()
                        .map(finding -> finding.id() + "." + finding.revision())
                        .toList());
        WorkerResult<List<JudgeAnswer>> result = tasks.run(
                context.loop(),
                task,
                "The judge",
                taskContext,
                attempt -> worker.triage(attempt, batch, worktree).map(answer -> {
                    WorkerTaskRunner.requireAnyAnswered(
                            findings, answer.stream().map(JudgeAnswer::findingId));
                    return answer;
                }));
        if (result instanceof WorkerResult.Answered<List<JudgeAnswer>> answered) {
            database.record(
                    context.loop(),
                    batch.stream()
                            .map(assignment -> toEvent(context, taskContext, assignment, answered.answer()))
                            .toList());
        }
        return result.pending();
    }

    private LoopEvent toEvent(
            StepContext context,
            Worker.TaskContext taskContext,
            Worker.Assignment assignment,
            List<JudgeAnswer> judgements) {
        Finding finding = assignment.finding();
        Optional<RepeatedFindingRules.RepeatDecision> repeat = WorkerAnswerValidator.findRepeated(
                        finding, judgements, assignment.candidates())
                .flatMap(earlier -> RepeatedFindingRules.asRepeatOf(earlier, finding, context.stored()));
        if (repeat.isPresent()) {
            return repeated(finding, repeat.get());
        }
        Decision judged = WorkerAnswerValidator.toDecision(finding, judgements, taskContext.rubric());
        var decision = new Decision(judged.action(), judged.rule(), diffCheck.withoutSecrets(judged.rationale()));
        return new FindingEvent.Decided(finding.id(), decision);
    }

    private boolean decideIfExactRepeat(StepContext context, Finding finding) {
        Optional<RepeatedFindingRules.RepeatDecision> repeatDecision = RepeatedFindingRules.decideExactRepeat(
                finding,
                context.stored(),
                (earlier, later) -> fileChangesBetween(context, earlier, later),
                context::overviewOf);
        repeatDecision.ifPresent(known -> database.record(context.loop(), repeated(finding, known)));
        return repeatDecision.isPresent();
    }

    private static LoopEvent repeated(Finding finding, RepeatedFindingRules.RepeatDecision repeat) {
        return new FindingEvent.Repeated(finding.id(), repeat.decision(), repeat.note());
    }

    private static Optional<FileDiff> fileChangesBetween(StepContext context, Finding earlier, Finding later) {
        CommitId from = reviewedCommit(context, earlier);
        CommitId to = reviewedCommit(context, later);
        return from.equals(to)
                        || !context.branch().tryFetchCommit(from)
                        || !context.branch().tryFetchCommit(to)
                ? Optional.empty()
                : context.mirror().log().changesTo(Set.of(earlier.remark().path()), from, to).stream()
                        .findFirst();
    }

    private static CommitId reviewedCommit(StepContext context, Finding finding) {
        return context.stored().reviews().stream()
                .filter(review -> review.id().equals(finding.remark().reviewId()))
                .findFirst()
                .map(StoredReview::commitOid)
                .orElse(context.head());
    }
}
