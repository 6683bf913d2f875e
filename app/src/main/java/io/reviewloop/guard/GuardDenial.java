package io.reviewloop.guard;

import io.swagger.v3.oas.annotations.media.Schema;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** The guard's denial or hold of a tool call. {@code expiresAt} is when a grant for the call ends. */
@Schema(name = "Refusal")
public record GuardDenial(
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
        /** The call was granted, and the grant was ended early. */
        WITHDRAWN
    }

    /** The message that the model receives. */
    public String message() {
        return state == State.HELD
                ? "ReviewLoop's guard holds this call for a person (rule %s, decision %s). %s Do not try another way. Report the decision id; once a person has granted it, the same call passes."
                        .formatted(rule, id, reason)
                : "ReviewLoop's guard denies this call (rule %s, decision %s). %s Do not try another way."
                        .formatted(rule, id, reason);
    }
}
