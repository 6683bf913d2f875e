package io.reviewloop.github;

import org.jspecify.annotations.Nullable;

/**
 * A task of Copilot's coding agent. A new one shows neither branch, until its session has started.
 *
 * @param baseBranch where it started
 * @param branch the one that it made for its work
 * @param error GitHub's words for a failure, or empty
 */
public record AgentTask(
        String id,
        State state,
        @Nullable String baseBranch,
        @Nullable String branch,
        String error) {
    public enum State {
        /** Queued, in progress, or in a state that is new to us. */
        WORKING,
        IDLE,
        WAITING_FOR_USER,
        COMPLETED,
        FAILED,
        TIMED_OUT,
        CANCELLED;

        /** Whether the agent will push nothing more. */
        public boolean isFinal() {
            return this != WORKING && this != IDLE && this != WAITING_FOR_USER;
        }
    }
}
