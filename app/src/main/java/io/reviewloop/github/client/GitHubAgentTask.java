package io.reviewloop.github.client;

import org.jspecify.annotations.Nullable;

/**
 * A task of Copilot's coding agent, as GitHub reports it. The agent starts from {@code baseBranch} and creates
 * {@code branch}, which are both null until its session has started. {@code error} is GitHub's message, or empty.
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

        /** The agent will push nothing more. */
        public boolean isFinal() {
            return this != WORKING && this != IDLE && this != WAITING_FOR_USER;
        }
    }
}
