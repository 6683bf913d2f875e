package io.reviewloop.github;

import io.reviewloop.platform.ids.NodeId;
import org.jspecify.annotations.Nullable;

/**
 * One comment in a review thread.
 *
 * @param byWriter whether the author is a person who can push to the repository
 */
public record ReviewComment(
        String url,
        AuthorKind authorKind,
        String author,
        boolean byWriter,
        String body,
        String code,
        @Nullable NodeId reviewId) {

    public enum AuthorKind {
        REVIEWER,
        /**
         * Written by our account and carrying our marker. Both are needed, since anyone can paste a marker and the
         * account's owner also comments by hand.
         */
        REVIEWLOOP,
        TOKEN_OWNER,
        /** A person, a deleted account or another bot. */
        OTHER
    }
}
