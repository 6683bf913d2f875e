package io.reviewloop.api;

import io.reviewloop.model.Effort;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Mode;
import io.reviewloop.model.Problem;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The body of a registration. */
record NewLoop(
        @Schema(description = "A URL as people paste it, or owner/repo#12", requiredMode = Schema.RequiredMode.REQUIRED)
        @Nullable
        String pullRequest,

        @Schema(description = "Only AUTO is supported") @Nullable
        Mode mode,

        @Schema(description = "Answer what is there, and request no review") @Nullable
        Boolean singleIteration,

        @Schema(description = "Only false is supported") @Nullable
        Boolean follow,

        @Nullable Effort effort) {

    String pasted() {
        if (pullRequest == null) {
            throw Problem.invalid(
                    "pullRequest is missing. Send {\"pullRequest\": \"owner/repo#12\"}, or the pull request's URL.");
        }
        return pullRequest;
    }

    /** Whoever asks for a mode that holds writes back must never get one that does not. */
    Loop.Options options() {
        if (mode != null && mode != Mode.AUTO) {
            throw new Problem(
                    Problem.Kind.REFUSED,
                    "The mode %s is not supported in this release, so nothing was registered. Leave it out for a loop that pushes and replies unasked."
                            .formatted(mode));
        }
        if (Boolean.TRUE.equals(follow)) {
            throw new Problem(
                    Problem.Kind.REFUSED,
                    "follow is not supported in this release, so nothing was registered. Leave it out, and register the pull request again after new pushes.");
        }
        return new Loop.Options(Mode.AUTO, Boolean.TRUE.equals(singleIteration), effort);
    }
}
