package io.reviewloop.github.client;

import org.jspecify.annotations.Nullable;

/**
 * A task of Copilot's coding agent, as GitHub reports it. Both branches are null until the task's session has started.
 *
 * @param baseBranch the branch that the agent started from
 * @param branch the branch that the agent created for its work
 * @param error GitHub's error message, or empty
 */
public record GitHubAgentTask(
        String id,
        State state,
        @Nullable String baseBranch,
        @Nullable String branch,
        String error) {
    public enum State {
        /** Queued, in progress, or in a state that ReviewLoop does not know. */
        WORKING,
        IDLE,
        WAITING_FOR_USER,
        COMPLETED,
        FAILED,
        TIMED_OUT,
        CANCELLED;

        /** Returns whether the task has ended, so that the agent will push nothing more. */
        public boolean isFinal() {
            return this != WORKING && this != IDLE && this != WAITING_FOR_USER;
        }
    }
}
