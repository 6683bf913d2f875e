package io.reviewloop.loop;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A review as it was when we first saw it. GitHub may later point the review at another commit.
 *
 * @param reviewer the reviewer's name
 * @param round null for a failure notice
 * @param commitOid null if GitHub gave none, or if a force-push may have replaced it before we saw the review
 * @param requestedHead the head when the review was requested, if we know of the request
 * @param earlierOpenThreads the number of the reviewer's threads from earlier reviews that may have been open when it wrote
 *     this review
 * @param alreadyResolvedThreads the number of this review's threads that were already resolved when we first saw it,
 *     and so never became findings
 * @param stale whether the base branch changed after the review may have started
 */
public record StoredReview(
        NodeId id,
        String reviewer,
        int run,
        @Nullable Integer round,
        String url,
        @Nullable CommitId commitOid,
        @Nullable CommitId requestedHead,
        int earlierOpenThreads,
        int alreadyResolvedThreads,
        @Nullable String effort,
        Instant submittedAt,
        Instant seenAt,
        boolean stale) {
    /** A force-push can re-point a review before we see it, so the head must not have moved since the request. */
    public boolean isReviewOf(CommitId head) {
        return head.equals(commitOid) && (requestedHead == null || head.equals(requestedHead));
    }

    public StoredReview asStale() {
        return new StoredReview(
                id,
                reviewer,
                run,
                round,
                url,
                commitOid,
                requestedHead,
                earlierOpenThreads,
                alreadyResolvedThreads,
                effort,
                submittedAt,
                seenAt,
                true);
    }
}
