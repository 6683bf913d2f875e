package io.reviewloop.loop.steps;

import static java.util.Objects.requireNonNull;

import io.reviewloop.loop.StoredReview;
import io.reviewloop.loop.events.FindingEvent;
import io.reviewloop.loop.events.LoopEvent;
import io.reviewloop.loop.precedent.PrecedentSelector;
import io.reviewloop.loop.precedent.PrecedentStore;
import io.reviewloop.loop.rules.DeclineRules;
import io.reviewloop.loop.rules.PrecedentCitationRules;
import io.reviewloop.loop.rules.RepeatedFindingRules;
import io.reviewloop.loop.rules.SamePointRules;
import io.reviewloop.loop.rules.WorkerAnswerValidator;
import io.reviewloop.loop.store.LoopDatabase;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Attribution;
import io.reviewloop.review.Decision;
import io.reviewloop.review.Finding;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.worker.DeclineChecks;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.workspace.FileDiff;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.Worktree;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

/** Asks the worker to triage the findings that are not exact repeats, and stores each batch once it is judged. */
@Component
record TriageExecutor(
        Worker worker,
        WorkerTaskRunner tasks,
        Supplier<DeclineChecks> checks,
        DiffCheck diffCheck,
        PrecedentStore precedents,
        LoopDatabase database) {

    Optional<PendingTask> triage(StepContext context, Worker.TaskContext taskContext, List<Finding> untriaged) {
        try (Worktree worktree = context.checkOutHead()) {
            List<Finding> findings = untriaged.stream()
                    .map(finding -> withExcerpt(context, finding, worktree))
                    .filter(finding -> !decideIfExactRepeat(context, finding))
                    .toList();
            var selector = new PrecedentSelector(
                    precedents.findInUse(context.pullRequest().repositoryId()),
                    context.loop().id());
            for (List<Finding> batch : Lists.batches(findings, Worker.FINDINGS_PER_TASK)) {
                List<Worker.Assignment> assignments = batch.stream()
                        .map(finding -> context.assignment(finding)
                                .withCandidates(RepeatedFindingRules.candidates(finding, context.stored()))
                                .withPrecedents(selector.selectFor(finding)))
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
        UUID task = WorkerTaskRunner.idOf("triage", findings);
        WorkerResult<List<JudgeAnswer>> result = tasks.run(
                context.loop(),
                task,
                "The judge",
                taskContext.withDiff(context.diffFor(findings)),
                attempt -> worker.triage(attempt, batch, worktree).map(answer -> {
                    WorkerTaskRunner.requireAnyAnswered(
                            findings, answer.stream().map(JudgeAnswer::findingId));
                    return answer;
                }));
        if (result instanceof WorkerResult.Answered<List<JudgeAnswer>> answered) {
            database.record(
                    context.loop(), toEvents(context, taskContext, batch, answered.answer(), answered.madeBy()));
        }
        return result.pending();
    }

    private List<LoopEvent> toEvents(
            StepContext context,
            Worker.TaskContext taskContext,
            List<Worker.Assignment> batch,
            List<JudgeAnswer> answers,
            @Nullable Attribution judge) {
        DeclineRules rules = rules(context);
        Map<Long, Decision> judged = batch.stream()
                .collect(Collectors.toMap(
                        assignment -> assignment.finding().id(),
                        assignment -> PrecedentCitationRules.check(
                                        assignment.finding(),
                                        rules.decide(assignment.finding(), answers, taskContext.rubric()),
                                        answers,
                                        assignment.precedents())
                                .withMadeBy(judge)));
        List<LoopEvent> events = new ArrayList<>();
        for (Worker.Assignment assignment : batch) {
            Finding finding = assignment.finding();
            Optional<Finding> named = WorkerAnswerValidator.findRepeated(finding, answers, assignment.candidates());
            if (named.filter(first -> SamePointRules.mayMerge(first, finding, context.stored()))
                    .isPresent()) {
                Decision merged = SamePointRules.merge(
                        requireNonNull(judged.get(finding.id())),
                        named.get(),
                        decisionOn(context, named.get(), judged));
                judged.put(finding.id(), merged);
                events.add(new FindingEvent.Decided(finding.id(), merged));
                continue;
            }
            events.add(named.flatMap(earlier -> RepeatedFindingRules.asRepeatOf(earlier, finding, context.stored()))
                    .flatMap(repeat -> repeated(
                            rules, finding, repeat, decisionOn(context, repeat.earlier(), judged), answers, judge))
                    .orElseGet(() -> new FindingEvent.Decided(finding.id(), requireNonNull(judged.get(finding.id())))));
        }
        return events;
    }

    /** A thread of the same review may have been judged in this step, after the loop was read. */
    private @Nullable Decision decisionOn(StepContext context, Finding earlier, Map<Long, Decision> judged) {
        return earlier.effectiveDecision()
                .or(() -> Optional.ofNullable(judged.get(earlier.id())))
                .or(() -> database.findings().list(context.loop().id(), earlier.id() - 1, 1).stream()
                        .findFirst()
                        .map(Finding::decision))
                .orElse(null);
    }

    private boolean decideIfExactRepeat(StepContext context, Finding finding) {
        Optional<LoopEvent> event = RepeatedFindingRules.decideExactRepeat(
                        finding,
                        context.stored(),
                        (earlier, later) -> fileChangesBetween(context, earlier, later),
                        context::overviewOf)
                .flatMap(repeat -> repeated(
                        rules(context),
                        finding,
                        repeat,
                        decisionOn(context, repeat.earlier(), Map.of()),
                        List.of(),
                        null));
        event.ifPresent(repeated -> database.record(context.loop(), repeated));
        return event.isPresent();
    }

    private static Optional<LoopEvent> repeated(
            DeclineRules rules,
            Finding finding,
            RepeatedFindingRules.RepeatDecision repeat,
            @Nullable Decision earlier,
            List<JudgeAnswer> answers,
            @Nullable Attribution judge) {
        return rules.checkRepeat(finding, repeat.decision(), earlier, answers)
                .map(decision -> new FindingEvent.Repeated(finding.id(), decision.withMadeBy(judge), repeat.note()));
    }

    private DeclineRules rules(StepContext context) {
        return new DeclineRules(checks.get(), context.quoteChecker(), diffCheck::withoutSecrets);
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
