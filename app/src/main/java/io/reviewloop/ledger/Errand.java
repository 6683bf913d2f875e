package io.reviewloop.ledger;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Patch;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.WorkerFailure;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Fixes that were given to Copilot's coding agent.
 *
 * @param branch the scratch branch, which also names the errand
 * @param start the commit that was made for that branch
 * @param headBranch the pull request's own
 * @param askedAt null while it is certain that no task exists
 * @param taskId null until GitHub has shown the task
 */
public record Errand(
        String branch,
        PullRequestRef ref,
        CommitId start,
        String headBranch,
        Instant plannedAt,
        @Nullable Instant askedAt,
        @Nullable String taskId,
        @Nullable Outcome outcome) {
    public sealed interface Outcome {
        /** {@code report} is the agent's own account, unchecked, and empty if it gave none. */
        record Done(Patch patch, String report) implements Outcome {}

        record Failed(WorkerFailure failure) implements Outcome {}
    }
}
