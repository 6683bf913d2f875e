package io.reviewloop.github;

import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Severity;
import org.jspecify.annotations.Nullable;

/** One comment in a review thread. {@code byWriter} says whether its author is a person with write access. */
public record ReviewComment(
        String url,
        AuthorKind authorKind,
        String author,
        boolean byWriter,
        String body,
        String code,
        @Nullable NodeId reviewId,
        @Nullable Severity severity) {
    public ReviewComment(
            String url,
            AuthorKind authorKind,
            String author,
            boolean byWriter,
            String body,
            String code,
            @Nullable NodeId reviewId) {
        this(url, authorKind, author, byWriter, body, code, reviewId, null);
    }

    public enum AuthorKind {
        REVIEWER,
        /** Our account wrote it, with our marker. Anyone can paste a marker, and a person may share the account. */
        REVIEWLOOP,
        TOKEN_OWNER,
        /** A bot whose findings ReviewLoop has not been told to answer. The author is its login. */
        BOT,
        /** A person or a deleted account. */
        OTHER
    }
}
