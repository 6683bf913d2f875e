package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/**
 * One comment in a review thread.
 *
 * @param byWriter whether a person who can push to the repository wrote it
 */
public record Comment(
        String url,
        Speaker speaker,
        String author,
        boolean byWriter,
        String body,
        String code,
        @Nullable NodeId reviewId) {
    /** The author of whatever Copilot's reviewer says, whichever login GitHub gives it. */
    public static final String COPILOTS_NAME = "Copilot";

    public enum Speaker {
        COPILOT,
        /** Our account, with our marker. Anyone can paste a marker, and the account's owner also writes by hand. */
        REVIEWLOOP,
        TOKEN_OWNER,
        /** A person, a deleted account or another bot. */
        OTHER
    }
}
