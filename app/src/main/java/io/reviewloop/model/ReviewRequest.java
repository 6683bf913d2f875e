package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * One request for a review, ours or somebody else's.
 *
 * @param knownReviews how many Copilot reviews the ledger held then; any further one answers it
 * @param refusal why it was refused, with the remedy
 */
public record ReviewRequest(
        long id,
        int run,
        CommitId headOid,
        int knownReviews,
        Outcome outcome,
        @Nullable String refusal,
        Instant at) {
    public enum Outcome {
        /** Recorded before it was sent, and no answer came. */
        UNKNOWN,
        TAKEN,
        /** A ruleset or a person had asked already. */
        BY_OTHERS,
        /** GitHub answered without an error, and registered nothing. */
        IGNORED,
        NO_QUOTA,
        REFUSED
    }

    /** GitHub's answer to a request. */
    public record Result(Outcome outcome, @Nullable String refusal) {}

    public boolean isAccepted() {
        return outcome == Outcome.TAKEN || outcome == Outcome.BY_OTHERS;
    }
}
