package io.reviewloop.loop.codingagent;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.AgentTaskClient;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.WritePacingRules;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.HandOffException;
import io.reviewloop.loop.Loop;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.git.Committer;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitMirrorManager;
import io.reviewloop.workspace.git.GitRemote;
import io.reviewloop.workspace.git.ScratchBranch;
import java.time.Clock;
import java.time.Instant;
import java.util.Optional;
import java.util.concurrent.CancellationException;
import java.util.concurrent.atomic.AtomicBoolean;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.stereotype.Component;

/** Starts a coding agent task: stores it, pushes its scratch branch, and then requests it from GitHub. */
@Component
public record CodingAgentTaskDispatcher(
        AgentTaskClient tasks,
        CodingAgentSettings settings,
        CodingAgentTaskStore agentTasks,
        GitMirrorManager mirrors,
        Committer committer,
        Clock clock) {
    private static final Logger log = LoggerFactory.getLogger(CodingAgentTaskDispatcher.class);

    /** Returns the time of a later turn to write. If it returns empty, the task exists on GitHub or may exist. */
    Optional<Instant> start(Loop loop, PullRequest pullRequest, String workKey, TreeId tree, String prompt) {
        String branch = CodingAgentTaskNames.scratchBranch(loop, workKey);
        GitMirror mirror = mirrors.of(pullRequest.ref());
        // On the head commit itself, the scratch branch's workflows would attach their checks to the pull request.
        String message = "chore: start a scratch branch [skip ci]\n\nReviewLoop-Scratch: %s\n".formatted(branch);
        CommitId start = committer.commit(mirror, pullRequest.headOid(), tree, message);
        PullRequestRef ref = pullRequest.ref();
        var agentTask = new CodingAgentTask(
                branch, loop.id(), ref, start, pullRequest.headBranch(), clock.instant(), null, null, null);
        if (!agentTasks.savePlan(loop, workKey, agentTask)) {
            throw supersededException();
        }
        agentTasks.auditWrite(branch, "Push of a scratch branch: sending.");
        GitRemote.PushResult push = new ScratchBranch(mirror, branch, start).push();
        String outcome = push instanceof GitRemote.PushResult.Accepted ? "done" : "refused";
        agentTasks.auditWrite(branch, "Push of a scratch branch: %s.".formatted(outcome));
        if (push instanceof GitRemote.PushResult.Rejected rejected) {
            agentTasks.deleteIfNotRequested(branch);
            throw new HandOffException(new Cause.ScratchBranchRejected(branch, TextFormat.asSentence(rejected.why())));
        }
        return requestTask(loop, agentTask, prompt);
    }

    private Optional<Instant> requestTask(Loop loop, CodingAgentTask agentTask, String prompt) {
        String branch = agentTask.branch();
        var options = new AgentTaskClient.AgentOptions(settings.model(), settings.customAgent());
        var claimed = new AtomicBoolean();
        Runnable beforeSending = () -> {
            if (!agentTasks.claimRequest(loop, branch, clock.instant())) {
                throw supersededException();
            }
            claimed.set(true);
            agentTasks.auditWrite(branch, "Task for the coding agent: sending.");
        };
        try {
            return tasks.start(agentTask.ref(), branch, prompt, options, beforeSending, task -> {
                        agentTasks.setTaskId(branch, task.id());
                        agentTasks.auditWrite(branch, "Task for the coding agent: done, as %s.".formatted(task.id()));
                        log.info("{}: started task {} of the coding agent", agentTask.ref(), task.id());
                    })
                    .map(WritePacingRules.RetryLater::at);
        } catch (GitHubException e) {
            if (e.mayHaveTakenEffect()) {
                agentTasks.auditWrite(branch, "Task for the coding agent: no answer; it may have taken effect.");
                log.info("{}: the coding agent may have its task. Looking for it. {}", agentTask.ref(), e.getMessage());
                return Optional.empty();
            }
            if (claimed.get()) {
                agentTasks.auditWrite(branch, "Task for the coding agent: refused.");
                agentTasks.releaseRequestClaim(branch);
            }
            throw e.isRejection() ? notStarted(e) : e;
        }
    }

    /** Reports a set-up problem rather than a worker failure, so that the findings remain to be fixed. */
    private static HandOffException notStarted(GitHubException e) {
        return new HandOffException(new Cause.CodingAgentNotStarted(
                String.valueOf(e.getMessage()), e.kind() == GitHubException.Kind.REJECTED));
    }

    private static CancellationException supersededException() {
        return new CancellationException("A person or another pass has taken the loop over");
    }
}
