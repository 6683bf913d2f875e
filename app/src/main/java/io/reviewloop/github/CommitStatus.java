package io.reviewloop.github;

import io.reviewloop.platform.ids.CommitId;

/** The commit status named {@link #CONTEXT}. GitHub rejects a description with emoji or over 140 characters. */
public record CommitStatus(CommitId commit, State state, String description) {
    public static final String CONTEXT = "reviewloop";

    public enum State {
        PENDING,
        SUCCESS,
        FAILURE
    }

    /** GitHub ignores the case of a context. */
    public static boolean isOurContext(String context) {
        return CONTEXT.equalsIgnoreCase(context);
    }

    public boolean isSuccess() {
        return state == State.SUCCESS;
    }

    /** The subject of the intent that writes this status. */
    public String subject() {
        return "%s %s %s".formatted(commit.value(), state, description);
    }
}
