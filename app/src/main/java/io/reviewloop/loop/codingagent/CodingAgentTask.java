package io.reviewloop.loop.codingagent;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.workspace.Patch;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Fixes that were given to Copilot's coding agent.
 *
 * @param branch the scratch branch, which also identifies this task
 * @param startCommit the commit that was created for the scratch branch
 * @param headBranch the pull request's head branch
 * @param requestedAt when the task was requested, or null while it is certain that GitHub has no such task
 * @param taskId GitHub's id for the task, or null until GitHub has returned it
 */
public record CodingAgentTask(
        String branch,
        long loopId,
        PullRequestRef ref,
        CommitId startCommit,
        String headBranch,
        Instant plannedAt,
        @Nullable Instant requestedAt,
        @Nullable String taskId,
        @Nullable Outcome outcome) {
    public sealed interface Outcome {
        /** {@code report} is the agent's own unverified description of its work, and is empty if it gave none. */
        record Done(Patch patch, String report) implements Outcome {}

        record Failed(WorkerFailure failure) implements Outcome {}
    }
}
