package io.reviewloop.ui.rest;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.Loop;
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

        @Nullable Mode mode,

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

    Loop.Options options() {
        return new Loop.Options(
                requireNonNullElse(mode, Mode.AUTO),
                Boolean.TRUE.equals(singleIteration),
                effort,
                Boolean.TRUE.equals(follow),
                Boolean.TRUE.equals(allowConfidential));
    }
}
