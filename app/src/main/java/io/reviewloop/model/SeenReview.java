package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A Copilot review as it was when we first saw it. GitHub may later point it at another commit.
 *
 * @param round null for a failure notice
 * @param commitOid null if GitHub gave none, or a force-push may have replaced it before we saw the review
 * @param requestedHead the head when it was asked for, if we know of the request
 * @param earlierOpenThreads Copilot's threads from earlier reviews that may have been open when Copilot wrote it
 * @param settledThreads its own threads that somebody had resolved by then, and that so never became findings
 */
public record SeenReview(
        NodeId id,
        int run,
        @Nullable Integer round,
        String url,
        @Nullable CommitId commitOid,
        @Nullable CommitId requestedHead,
        int earlierOpenThreads,
        int settledThreads,
        @Nullable String effort,
        Instant submittedAt,
        Instant seenAt) {
    /** A force-push can re-point a review before we see it, so the head must not have moved since the request. */
    public boolean isOf(CommitId head) {
        return head.equals(commitOid) && (requestedHead == null || head.equals(requestedHead));
    }
}
