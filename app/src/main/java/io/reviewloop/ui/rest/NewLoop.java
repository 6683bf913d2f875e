package io.reviewloop.ui.rest;

import io.reviewloop.loop.LoopRequest;
import io.reviewloop.loop.Mode;
import io.reviewloop.platform.Problem;
import io.reviewloop.review.Effort;
import io.swagger.v3.oas.annotations.media.Schema;
import org.jspecify.annotations.Nullable;

/** The request body that registers a pull request. */
record NewLoop(
        @Schema(description = "A URL as people paste it, or owner/repo#12", requiredMode = Schema.RequiredMode.REQUIRED)
        @Nullable
        String pullRequest,

        @Schema(description = "By default AUTO, but a loop that restarts keeps its mode") @Nullable
        Mode mode,

        @Schema(description = "Answer what is there, and request no review") @Nullable
        Boolean singleIteration,

        @Schema(description = "Once converged, wake on a new push, review or comment") @Nullable
        Boolean follow,

        @Nullable Effort effort,

        @Schema(description = "Let Copilot and models see it, though it is under embargo or of a security advisory")
        @Nullable
        Boolean allowConfidential) {
    String requirePullRequest() {
        if (pullRequest == null) {
            throw Problem.invalid(
                    "pullRequest is missing. Send {\"pullRequest\": \"owner/repo#12\"}, or the pull request's URL.");
        }
        return pullRequest;
    }

    LoopRequest options() {
        return new LoopRequest(
                mode,
                Boolean.TRUE.equals(singleIteration),
                effort,
                Boolean.TRUE.equals(follow),
                Boolean.TRUE.equals(allowConfidential));
    }
}
