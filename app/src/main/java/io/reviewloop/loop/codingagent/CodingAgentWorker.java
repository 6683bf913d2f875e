package io.reviewloop.loop.codingagent;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.codingagent.CodingAgentTask.Outcome;
import io.reviewloop.loop.store.LoopStore;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.review.BuiltInRule;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.JudgeAnswer;
import io.reviewloop.worker.PromptRenderer;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.fallback.RulesWorker;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.Worktree;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A worker that gives a round's fixes to Copilot's coding agent, and applies the agent's diff to the worktree.
 *
 * @param localWorker the worker that triages, recaps, and makes the fixes that the agent must not or need not be given
 */
public record CodingAgentWorker(
        Worker localWorker,
        CodingAgentTaskDispatcher dispatcher,
        CodingAgentTaskTracker codingAgentTaskTracker,
        LoopStore loops,
        Duration pollInterval)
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
                "Fixes go to Copilot's coding agent: one paid task a round, and up to two more if verification fails. It works on scratch branches in the repository, in APPROVE mode too.";
        return hasNoJudge()
                ? List.of(
                        cost,
                        "No model is set up to judge, so findings other than spelling and plain style come to you. Those that you decide to FIX go to the coding agent.")
                : Stream.concat(Stream.of(cost), localWorker.warnings().stream())
                        .toList();
    }

    @Override
    public boolean takesWholeRound() {
        return true;
    }

    @Override
    public List<JudgeAnswer> triage(TaskContext taskContext, List<Assignment> assignments, Worktree worktree)
            throws TaskFailedException {
        return localWorker.triage(taskContext, assignments, worktree);
    }

    @Override
    public Recap.Advice recap(
            TaskContext taskContext, List<PastRound> rounds, List<Recap.Signal> signals, Worktree worktree)
            throws TaskFailedException {
        return localWorker.recap(taskContext, rounds, signals, worktree);
    }

    @Override
    public List<FindingFixResult> fix(
            TaskContext taskContext, List<Assignment> assignments, @Nullable FailedAttempt failed, Worktree worktree)
            throws TaskFailedException {
        Loop loop = loops.lock(taskContext.pullRequest());
        String reasonNotToDelegate =
                findReasonNotToDelegate(loop, taskContext.pullRequest()).orElse(null);
        if (reasonNotToDelegate != null) {
            return localWorker.fix(taskContext, assignments, failed, worktree).stream()
                    .map(result -> result.status() == FindingFixResult.Status.BLOCKED
                            ? FindingFixResult.blocked(result.findingId(), reasonNotToDelegate + " " + result.summary())
                            : result)
                    .toList();
        }
        // A fix that the rules worker chose comes with its suggestion, so it is not worth a paid task.
        if (hasNoJudge()
                && assignments.stream()
                        .map(Assignment::finding)
                        .allMatch(finding ->
                                !finding.isDecidedByRule(BuiltInRule.PERSON) && localWorker.canFix(finding))) {
            return localWorker.fix(taskContext, assignments, failed, worktree);
        }
        var request = new FixRequest(loop, taskContext, assignments, failed, worktree.captureTree());
        String workKey = chooseWorkKey(request);
        Optional<List<FindingFixResult>> results = apply(startOrAwait(request, workKey), request, worktree);
        // A task that was paid for before the head moved is reused if its diff still applies. Otherwise request a new
        // one.
        if (results.isEmpty()) {
            results = apply(
                    startOrAwait(request, CodingAgentTaskNames.keyForNewTree(workKey, request.tree())),
                    request,
                    worktree);
        }
        return results.orElseThrow(() -> new TaskFailedException("The coding agent's diff cannot be applied."));
    }

    /**
     * A resume resets the attempts, but a retry that started before the resume is already paid for, so it is used
     * first.
     */
    private String chooseWorkKey(FixRequest request) {
        String workKey = CodingAgentTaskNames.workKey(request.assignments(), request.failed());
        String retry = CodingAgentTaskNames.keyForRetry(workKey);
        return request.brief().retryReason() != null
                        || dispatcher
                                .agentTasks()
                                .findRequested(request.loop(), retry)
                                .isPresent()
                ? retry
                : workKey;
    }

    private record FixRequest(
            Loop loop,
            TaskContext brief,
            List<Assignment> assignments,
            @Nullable FailedAttempt failed,
            TreeId tree) {
        String prompt(String workKey) {
            Map<String, Object> values = new HashMap<>(PromptRenderer.fixValues(brief, assignments, failed));
            values.put("report", CodingAgentTaskNames.reportFile(CodingAgentTaskNames.scratchBranch(loop, workKey)));
            return TemplateRenderer.render("prompts/coding-agent.md", values);
        }
    }

    /** Returns why this pull request's code must not be given to the agent, if there is a reason. */
    private static Optional<String> findReasonNotToDelegate(Loop loop, PullRequest pullRequest) {
        if (pullRequest.fork()) {
            return Optional.of(
                    "The coding agent would need this fork's code on a branch of the repository, where workflows have secrets, so it was not asked.");
        }
        return loop.options().mode() == Mode.DRY_RUN
                ? Optional.of("A dry run writes nothing to GitHub, so the coding agent was not asked.")
                : Optional.empty();
    }

    /** Waits for the outcome of the task, and starts the task only if it was never requested. */
    private Outcome.Done startOrAwait(FixRequest request, String workKey) throws TaskFailedException {
        CodingAgentTaskStore agentTasks = dispatcher.agentTasks();
        String branch = agentTasks
                .findRequested(request.loop(), workKey)
                .map(CodingAgentTask::branch)
                .orElseGet(() -> start(request, workKey));
        Outcome outcome = await(branch, request.loop());
        agentTasks.markUsed(branch, request.loop());
        if (outcome instanceof Outcome.Failed failed) {
            throw new TaskFailedException(failed.failure());
        }
        return (Outcome.Done) outcome;
    }

    private String start(FixRequest request, String workKey) {
        String branch = CodingAgentTaskNames.scratchBranch(request.loop(), workKey);
        try {
            dispatcher.start(
                    request.loop(), request.brief().pullRequest(), workKey, request.tree(), request.prompt(workKey));
            return branch;
        } catch (HandOffException | Problem | GitHubException e) {
            codingAgentTaskTracker.withdraw(branch);
            throw e;
        }
    }

    private Outcome await(String branch, Loop loop) {
        Supplier<Optional<Outcome>> stored =
                () -> dispatcher.agentTasks().find(branch).map(CodingAgentTask::outcome);
        while (stored.get().isEmpty()) {
            try {
                Thread.sleep(pollInterval.toMillis());
            } catch (InterruptedException e) {
                throw new CancellationException("Interrupted while waiting for the coding agent");
            }
            codingAgentTaskTracker.advance(branch);
            requireRunStillActive(loop);
        }
        return stored.get().orElseThrow();
    }

    /**
     * A pause on another node does not interrupt this thread, and this pass must not consume an outcome that the next
     * run will need.
     */
    private void requireRunStillActive(Loop loop) {
        if (loops.find(loop.id())
                .filter(now -> now.run() == loop.run() && now.status().state() == LoopState.ACTIVE)
                .isEmpty()) {
            throw new CancellationException("The loop was halted while it waited for the coding agent");
        }
    }

    /** Applies the agent's diff. Returns empty if it conflicts with the tree. */
    private Optional<List<FindingFixResult>> apply(Outcome.Done done, FixRequest request, Worktree worktree) {
        GitMirror mirror = dispatcher.mirrors().of(request.brief().pullRequest().ref());
        worktree.restore(request.tree());
        Optional<TreeId> edited =
                done.patch().isEmpty() ? Optional.of(request.tree()) : worktree.apply(request.tree(), done.patch());
        return edited.map(tree -> new CodingAgentDiff(mirror, request.tree(), tree).evidenceFor(request.assignments()))
                .map(evidence -> request.assignments().stream()
                        .map(assignment -> FixAttributionRules.resultFor(
                                assignment.finding().id(), done.report(), evidence))
                        .toList());
    }

    private boolean hasNoJudge() {
        return localWorker.name().equals(RulesWorker.NAME);
    }
}
