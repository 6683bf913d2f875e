package io.reviewloop.loop.codingagent;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.codingagent.CodingAgentTask.Outcome;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.worker.LoopStep;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.PromptRenderer;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerResult;
import io.reviewloop.worker.external.ExternalTask;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.Worktree;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;

/**
 * A worker that gives a round's fixes to Copilot's coding agent, and applies the agent's diff to the worktree.
 *
 * @param localWorker the worker that triages, recaps, and makes the fixes that the agent must not or need not be given
 */
public record CodingAgentWorker(
        Worker localWorker, CodingAgentTaskDispatcher dispatcher, CodingAgentTaskTracker tracker, LoopStore loops)
        implements Worker {
    @Override
    public void prepare() {
        localWorker.prepare();
    }

    @Override
    public String name() {
        return "coding-agent";
    }

    @Override
    public List<String> warnings() {
        String cost =
                "Fixes go to Copilot's coding agent: one paid task a round, one more if its test passes without the fix, and up to two more if verification fails. It works on scratch branches in the repository, in APPROVE mode too.";
        return !hasModel()
                ? List.of(
                        cost,
                        "No model is set up to judge, so findings other than spelling and plain style come to you. Those that you decide to FIX go to the coding agent.")
                : Lists.concat(List.of(cost), localWorker.warnings());
    }

    @Override
    public boolean hasModel() {
        return localWorker.hasModel();
    }

    @Override
    public boolean takesWholeRound() {
        return true;
    }

    /** A task cannot be stopped, so no other is paid for while it runs, even if the findings have changed. */
    @Override
    public Optional<PendingTask> beforeStep(LoopStep step) {
        if (step.task() != ExternalTask.Kind.FIX) {
            return Optional.empty();
        }
        CodingAgentTaskStore agentTasks = dispatcher.agentTasks();
        agentTasks.findRunning(step.loopId()).ifPresent(task -> tracker.advance(task.branch()));
        return agentTasks.findRunning(step.loopId()).map(task -> tracker.pending());
    }

    @Override
    public WorkerResult<List<JudgeAnswer>> triage(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return localWorkerFor(taskContext).triage(taskContext, assignments, worktree);
    }

    @Override
    public WorkerResult<List<SecondOpinion.Answer>> secondOpinion(
            TaskContext taskContext, List<Assignment> assignments, Worktree worktree) {
        return localWorkerFor(taskContext).secondOpinion(taskContext, assignments, worktree);
    }

    @Override
    public WorkerResult<Recap.Advice> recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree) {
        return localWorkerFor(taskContext).recap(taskContext, rounds, signals, worktree);
    }

    @Override
    public WorkerResult<List<FindingFixResult>> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree) {
        Loop loop = loops.lock(taskContext.pullRequest());
        String reason = findReasonNotToDelegate(loop, taskContext.pullRequest()).orElse(null);
        if (reason != null) {
            UnaryOperator<FindingFixResult> explain = result -> result.status() == FindingFixResult.Status.BLOCKED
                    ? FindingFixResult.blocked(result.findingId(), reason + " " + result.summary())
                    : result;
            return localWorkerFor(taskContext)
                    .fix(taskContext, assignments, failed, worktree)
                    .map(results -> results.stream().map(explain).toList());
        }
        // A fix that the rules worker chose comes with its suggestion, so it is not worth a paid task.
        Predicate<Finding> hasSuggestion =
                each -> !each.isDecidedByRule(BuiltInRule.PERSON) && localWorker.canFix(each);
        if (!hasModel() && assignments.stream().map(Assignment::finding).allMatch(hasSuggestion)) {
            return localWorkerFor(taskContext).fix(taskContext, assignments, failed, worktree);
        }
        var request = new FixRequest(loop, taskContext, assignments, failed, worktree.captureTree());
        String workKey = chooseWorkKey(request);
        String secondKey = requestedOr(
                loop,
                CodingAgentTaskNames.keyAfterConflict(workKey, request.tree().value()),
                CodingAgentTaskNames.keyAfterConflict(workKey, "a later tree"));
        // A task that was paid for before the head moved is reused if its diff still applies.
        WorkerResult<Optional<List<FindingFixResult>>> first = isRequested(loop, secondKey)
                ? new WorkerResult.Answered<>(Optional.empty())
                : resultOf(request, workKey, worktree);
        String model = dispatcher.settings().model();
        return first.flatMap(results -> results.isPresent() ? first : resultOf(request, secondKey, worktree))
                .map(results -> results.orElseThrow(
                        () -> new TaskFailedException("The coding agent's diff cannot be applied.")))
                .attributedTo(name(), model.isEmpty() ? null : model);
    }

    /** A resume resets the attempts, but a retry from before the resume is already paid for, so it is used first. */
    private String chooseWorkKey(FixRequest request) {
        FailedAttempt failed = request.failed();
        String workKey = failed == null
                ? CodingAgentTaskNames.workKey(request.assignments(), null)
                : requestedOr(
                        request.loop(),
                        CodingAgentTaskNames.workKey(
                                request.assignments(), failed.patch().text() + failed.keySuffix()),
                        CodingAgentTaskNames.workKey(
                                request.assignments(),
                                CodingAgentTaskNames.changedLines(failed.patch()) + failed.keySuffix()));
        String retry = CodingAgentTaskNames.keyForRetry(workKey);
        return request.taskContext().retryReason() != null || isRequested(request.loop(), retry) ? retry : workKey;
    }

    /**
     * A new task's key must not depend on the tree, or each push during the wait would pay for another task. Earlier
     * releases stored keys that do, and their tasks are paid for too.
     */
    private String requestedOr(Loop loop, String releasedKey, String key) {
        boolean paid =
                isRequested(loop, releasedKey) || isRequested(loop, CodingAgentTaskNames.keyForRetry(releasedKey));
        return paid ? releasedKey : key;
    }

    private boolean isRequested(Loop loop, String workKey) {
        return dispatcher.agentTasks().findRequested(loop, workKey).isPresent();
    }

    private record FixRequest(
            Loop loop,
            TaskContext taskContext,
            List<Assignment> assignments,
            @Nullable FailedAttempt failed,
            TreeId tree) {
        PullRequest pullRequest() {
            return taskContext.pullRequest();
        }

        String prompt(String workKey) {
            Map<String, Object> values = new HashMap<>(PromptRenderer.fixValues(taskContext, assignments, failed));
            values.put("report", CodingAgentTaskNames.reportFile(CodingAgentTaskNames.scratchBranch(loop, workKey)));
            return TemplateRenderer.render("prompts/coding-agent.md", values);
        }
    }

    private static Optional<String> findReasonNotToDelegate(Loop loop, PullRequest pullRequest) {
        if (pullRequest.fork()) {
            return Optional.of(
                    "The coding agent would need this fork's code on a branch of the repository, where workflows have secrets, so it was not asked.");
        }
        return loop.options().mode() == Mode.DRY_RUN
                ? Optional.of("A dry run writes nothing to GitHub, so the coding agent was not asked.")
                : Optional.empty();
    }

    /** Starts the task if it was never requested. The answer is empty if the agent's diff conflicts with the tree. */
    private WorkerResult<Optional<List<FindingFixResult>>> resultOf(
            FixRequest request, String workKey, Worktree worktree) {
        CodingAgentTaskStore agentTasks = dispatcher.agentTasks();
        CodingAgentTask task = agentTasks.findRequested(request.loop(), workKey).orElse(null);
        if (task == null) {
            Optional<String> reasonToStop = request.taskContext().spend().reasonToStop();
            return reasonToStop.isPresent()
                    ? new WorkerResult.Failed<>(
                            new WorkerFailure(WorkerFailure.Kind.NOT_REPEATABLE, reasonToStop.get(), ""))
                    : new WorkerResult.Pending<>(start(request, workKey));
        }
        if (task.outcome() == null) {
            return new WorkerResult.Pending<>(tracker.pending());
        }
        // A pass that a pause has ended must not use up an outcome that the next run needs.
        requireNonNull(request.taskContext().step())
                .fence()
                .accept(() -> agentTasks.markUsed(task.branch(), request.loop()));
        return task.outcome() instanceof Outcome.Failed failed
                ? new WorkerResult.Failed<>(failed.failure())
                : new WorkerResult.Answered<>(apply((Outcome.Done) task.outcome(), request, worktree));
    }

    private PendingTask start(FixRequest request, String workKey) {
        String branch = CodingAgentTaskNames.scratchBranch(request.loop(), workKey);
        try {
            Optional<Instant> turn = dispatcher.start(
                    request.loop(), request.pullRequest(), workKey, request.tree(), request.prompt(workKey));
            if (turn.isEmpty()) {
                return tracker.pending();
            }
            tracker.withdraw(branch);
            return new PendingTask(PendingTask.Awaited.TURN_TO_WRITE, ExternalTask.Kind.FIX, 0, turn.get());
        } catch (HandOffException | Problem | GitHubException e) {
            tracker.withdraw(branch);
            throw e;
        }
    }

    private Optional<List<FindingFixResult>> apply(Outcome.Done done, FixRequest request, Worktree worktree) {
        GitMirror mirror = dispatcher.mirrors().of(request.pullRequest().ref());
        worktree.restore(request.tree());
        Optional<TreeId> edited =
                done.patch().isEmpty() ? Optional.of(request.tree()) : worktree.apply(request.tree(), done.patch());
        return edited.map(tree -> new CodingAgentDiff(mirror, request.tree(), tree).evidenceFor(request.assignments()))
                .map(evidence -> request.assignments().stream()
                        .map(each ->
                                FixAttributionRules.resultFor(each.finding().id(), done.report(), evidence))
                        .toList());
    }

    private Worker localWorkerFor(TaskContext taskContext) {
        taskContext.spend().attributeTo(localWorker.name());
        return localWorker;
    }
}
