package io.reviewloop.review;

import io.reviewloop.platform.ids.CommitId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One request for a review, made by us or by somebody else.
 *
 * @param knownReviews how many Copilot reviews were stored at that time; any further review answers the request
 * @param rejection why GitHub rejected the request, with the remedy
 */
public record ReviewRequest(
        long id,
        int run,
        CommitId headOid,
        int knownReviews,
        Outcome outcome,
        @Nullable String rejection,
        Instant at) {
    public enum Outcome {
        /** The request was recorded before it was sent, and no response came. */
        UNKNOWN,
        TAKEN,
        /** A ruleset or a person had already requested the review. */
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
}
