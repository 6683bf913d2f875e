package io.reviewloop.loop.codingagent;

import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.github.client.GitHubAgentTask;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.codingagent.CodingAgentTask.Outcome;
import io.reviewloop.loop.runtime.PassScheduler;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.PendingTask;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerFailure.Kind;
import io.reviewloop.worker.external.ExternalTask;
import io.reviewloop.workspace.git.GitException;
import io.reviewloop.workspace.git.GitMirrorManager;
import io.reviewloop.workspace.git.ScratchBranch;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/**
 * Advances a coding agent task as far as currently possible: finds it on GitHub, stores its outcome, and deletes its
 * branches. It uses only stored data, so a pass and the {@link CodingAgentTaskSweeper} can take over from each other.
 */
@Component
public final class CodingAgentTaskTracker {
    private static final Logger log = LoggerFactory.getLogger(CodingAgentTaskTracker.class);

    /** How long a task may take to appear on GitHub after its start request got no response. */
    private static final Duration TASK_APPEARANCE_TIMEOUT = Duration.ofMinutes(10);
    /** How far this node's clock may be ahead of GitHub's. */
    private static final Duration MAX_CLOCK_SKEW = Duration.ofMinutes(10);
    /** Longer than the push of a scratch branch can take. */
    private static final Duration START_TIMEOUT = Duration.ofMinutes(15);
    /** A task cannot be stopped, so a task that timed out is still tracked for this long after its deadline. */
    private static final Duration TRACKING_AFTER_TIMEOUT = Duration.ofHours(6);

    /** An outcome wakes the loop. Asking again covers a lost wake-up, and reports errors that the sweeper only logs. */
    private static final Duration RECHECK_INTERVAL = Duration.ofMinutes(10);

    private final AgentTaskClient tasks;
    private final CodingAgentTaskStore agentTasks;
    private final GitMirrorManager mirrors;
    private final PassScheduler passScheduler;
    private final Duration timeout;
    private final Clock clock;
    private final Set<String> branchesInProgress = ConcurrentHashMap.newKeySet();

    public CodingAgentTaskTracker(
            AgentTaskClient tasks,
            CodingAgentTaskStore agentTasks,
            GitMirrorManager mirrors,
            PassScheduler passScheduler,
            CodingAgentSettings settings,
            Clock clock) {
        this.tasks = tasks;
        this.agentTasks = agentTasks;
        this.mirrors = mirrors;
        this.passScheduler = passScheduler;
        this.timeout = settings.timeout();
        this.clock = clock;
    }

    PendingTask pending() {
        Instant recheck = clock.instant().plus(RECHECK_INTERVAL);
        return new PendingTask(PendingTask.Awaited.CODING_AGENT, ExternalTask.Kind.FIX, 0, recheck);
    }

    /** Does nothing if another thread is already advancing this task. */
    void advance(String branch) {
        if (!branchesInProgress.add(branch)) {
            return;
        }
        try {
            agentTasks.find(branch).ifPresent(this::advance);
        } finally {
            branchesInProgress.remove(branch);
        }
    }

    /** Deletes the scratch branch and the stored row of a task that was never requested from GitHub. */
    void withdraw(String branch) {
        CodingAgentTask task = agentTasks.find(branch).orElse(null);
        if (task != null && task.requestedAt() == null) {
            tryCleanUp(task, () -> {
                remove(task, branch);
                agentTasks.deleteIfNotRequested(branch);
            });
        }
    }

    private void advance(CodingAgentTask task) {
        if (task.requestedAt() == null) {
            if (hasPassed(task.plannedAt(), START_TIMEOUT)) {
                withdraw(task.branch());
            }
            return;
        }
        Instant requestTime = task.requestedAt();
        GitHubAgentTask gitHubTask = findGitHubTask(task, requestTime).orElse(null);
        if (task.outcome() == null) {
            Outcome outcome = outcomeOf(task, gitHubTask, requestTime).orElse(null);
            if (outcome == null) {
                return;
            }
            agentTasks.saveOutcome(task.branch(), outcome);
            passScheduler.wakeSoon(task.loopId());
        }
        tryCleanUp(task, () -> removeBranches(task, gitHubTask));
    }

    private Optional<GitHubAgentTask> findGitHubTask(CodingAgentTask task, Instant requestTime) {
        try {
            if (task.taskId() != null) {
                return Optional.of(tasks.get(task.ref(), task.taskId()));
            }
            Optional<GitHubAgentTask> found = tasks.find(task.ref(), task.branch(), requestTime.minus(MAX_CLOCK_SKEW));
            found.ifPresent(gitHubTask -> agentTasks.setTaskId(task.branch(), gitHubTask.id()));
            return found;
        } catch (GitHubException e) {
            // A task that can no longer be read must not keep its scratch branch forever.
            if (e.isRejection() && hasPassed(requestTime, timeout)) {
                return Optional.empty();
            }
            throw e;
        }
    }

    /** Checks the task's state before the deadline, because the task may have finished while the service was down. */
    private Optional<Outcome> outcomeOf(
            CodingAgentTask task, @Nullable GitHubAgentTask gitHubTask, Instant requestTime) {
        Optional<Outcome> outcome = gitHubTask == null ? Optional.empty() : outcomeForState(task, gitHubTask);
        if (outcome.isPresent()) {
            return outcome;
        }
        if (gitHubTask == null && task.taskId() == null && hasPassed(requestTime, TASK_APPEARANCE_TIMEOUT)) {
            return failed(
                    Kind.NOT_REPEATABLE,
                    "GitHub did not answer when the coding agent's task was started, and shows no such task. It is not started again unasked, as it could be paid for twice.");
        }
        return hasPassed(requestTime, timeout)
                ? failed("The coding agent took longer than %s (reviewloop.coding-agent.timeout)."
                        .formatted(TextFormat.duration(timeout)))
                : Optional.empty();
    }

    private Optional<Outcome> outcomeForState(CodingAgentTask task, GitHubAgentTask gitHubTask) {
        return switch (gitHubTask.state()) {
            case WORKING -> Optional.empty();
            // GitHub does not say whether an idle agent has finished, but the agent is asked to write its report last.
            case IDLE ->
                collectResult(task, gitHubTask)
                        .filter(found -> found instanceof Outcome.Done done
                                && !done.report().isEmpty());
            case COMPLETED ->
                collectResult(task, gitHubTask)
                        .or(() -> failed("The coding agent finished, but left no branch of its own."));
            case WAITING_FOR_USER ->
                failed("The coding agent stopped to ask a question, and nobody is there to answer.");
            case TIMED_OUT -> failed("GitHub ended the coding agent's task for taking too long.");
            case CANCELLED -> failed(Kind.NOT_REPEATABLE, "The coding agent's task was cancelled on GitHub.");
            case FAILED ->
                Optional.of(new Outcome.Failed(
                        new WorkerFailure(Kind.UNUSABLE, "The coding agent's task failed.", gitHubTask.error())));
        };
    }

    private Optional<Outcome> collectResult(CodingAgentTask task, GitHubAgentTask gitHubTask) {
        ScratchBranch scratch = scratch(task);
        String reportFile = CodingAgentTaskNames.reportFile(task.branch());
        return branchOf(task, gitHubTask).flatMap(scratch::tipOf).map(tip -> {
            try {
                return new Outcome.Done(
                        scratch.changesUpTo(tip, reportFile),
                        CodingAgentDiff.readFile(scratch.mirror(), tip, reportFile));
            } catch (GitException e) {
                return new Outcome.Failed(new WorkerFailure(
                        Kind.UNUSABLE, "The coding agent's work cannot be read. " + e.getMessage(), ""));
            }
        });
    }

    private void removeBranches(CodingAgentTask task, @Nullable GitHubAgentTask gitHubTask) {
        remove(task, task.branch());
        branchOf(task, gitHubTask).ifPresent(branch -> remove(task, branch));
        if ((gitHubTask != null && gitHubTask.state().isFinal()) || isPastTrackingPeriod(task)) {
            agentTasks.close(task.branch());
        }
    }

    private void remove(CodingAgentTask task, String branch) {
        if (scratch(task).remove(branch)) {
            agentTasks.auditWrite(task.branch(), "Deletion of the branch %s: done.".formatted(branch));
        }
    }

    /** A failure to delete a branch must not lose the fixes. The sweeper retries the deletion. */
    private void tryCleanUp(CodingAgentTask task, Runnable removal) {
        try {
            removal.run();
        } catch (GitException e) {
            String branch = task.branch();
            if (e.kind() != GitException.Kind.UNREACHABLE && isPastTrackingPeriod(task)) {
                log.warn(
                        "{}: delete {} and the agent's branch from it by hand. {}", task.ref(), branch, e.getMessage());
                agentTasks.close(branch);
            } else {
                log.debug("{}: {} stays for now. {}", task.ref(), branch, e.getMessage());
            }
        }
    }

    private static Optional<String> branchOf(CodingAgentTask task, @Nullable GitHubAgentTask gitHubTask) {
        return Optional.ofNullable(gitHubTask)
                .map(GitHubAgentTask::branch)
                .filter(branch -> !branch.equals(task.headBranch()));
    }

    private ScratchBranch scratch(CodingAgentTask task) {
        return new ScratchBranch(mirrors.of(task.ref()), task.branch(), task.startCommit());
    }

    private boolean isPastTrackingPeriod(CodingAgentTask task) {
        return hasPassed(task.plannedAt(), timeout.plus(TRACKING_AFTER_TIMEOUT));
    }

    private boolean hasPassed(Instant since, Duration time) {
        return !clock.instant().isBefore(since.plus(time));
    }

    private static Optional<Outcome> failed(String reason) {
        return failed(Kind.UNUSABLE, reason);
    }

    private static Optional<Outcome> failed(Kind kind, String reason) {
        return Optional.of(new Outcome.Failed(new WorkerFailure(kind, reason, "")));
    }
}
