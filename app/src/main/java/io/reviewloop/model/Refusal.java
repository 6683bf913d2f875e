package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The guard's decision against a call, and what has become of it.
 *
 * @param expiresAt when its exception ends
 */
public record Refusal(
        String id,
        State state,
        String rule,
        String reason,
        String tool,
        String arguments,
        String worker,
        @Nullable String repository,
        String workspace,
        @Nullable Long loopId,
        Instant refusedAt,
        @Nullable Instant expiresAt) {
    public enum State {
        DENIED,
        HELD,
        GRANTED,
        DISMISSED,
        /** It was granted, and the exception was ended early. */
        WITHDRAWN
    }

    /** What the model is told. */
    public String message() {
        return state == State.HELD
                ? "ReviewLoop's guard holds this call for a person (rule %s, decision %s). %s Do not try another way. Report the decision id; once a person has granted it, the same call passes."
                        .formatted(rule, id, reason)
                : "ReviewLoop's guard denies this call (rule %s, decision %s). %s Do not try another way."
                        .formatted(rule, id, reason);
    }
}
