package io.reviewloop.review;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One request for a review, made by us or by somebody else.
 *
 * @param reviewer the {@link Reviewer#name name} of the reviewer
 * @param rejection why GitHub rejected the request, with the remedy
 * @param stale whether the base branch changed while the request was unanswered
 * @param answeredBy the id of the review or failure notice that answered the request
 */
public record ReviewRequest(
        long id,
        int run,
        String reviewer,
        CommitId headOid,
        Outcome outcome,
        @Nullable String rejection,
        Instant at,
        boolean stale,
        @Nullable NodeId answeredBy) {
    public enum Outcome {
        /** The request was recorded before it was sent, and no response came. */
        UNKNOWN,
        TAKEN,
        /** A ruleset, a person or an earlier {@code reviewloop run} had already requested the review. */
        BY_OTHERS,
        /** GitHub responded without an error, but did not register the request. */
        IGNORED,
        NO_QUOTA,
        REFUSED
    }

    /** GitHub's response to a request. */
    public record Result(Outcome outcome, @Nullable String rejection) {}

    public boolean isAccepted() {
        return outcome == Outcome.TAKEN || outcome == Outcome.BY_OTHERS;
    }

    /** Whether we made the request, and it may have started a review. */
    public boolean mayBePaidByUs() {
        return outcome == Outcome.TAKEN || outcome == Outcome.UNKNOWN;
    }

    public ReviewRequest withResult(Result result) {
        return new ReviewRequest(
                id, run, reviewer, headOid, result.outcome(), result.rejection(), at, stale, answeredBy);
    }

    public ReviewRequest withAnswer(NodeId review) {
        return new ReviewRequest(id, run, reviewer, headOid, outcome, rejection, at, stale, review);
    }

    public ReviewRequest asStale() {
        return new ReviewRequest(id, run, reviewer, headOid, outcome, rejection, at, true, answeredBy);
    }
}
