package io.reviewloop.api;

import static java.util.Objects.requireNonNullElse;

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

        @Nullable Mode mode,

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

    Loop.Options options() {
        if (Boolean.TRUE.equals(follow)) {
            throw new Problem(
                    Problem.Kind.REFUSED,
                    "follow is not supported in this release, so nothing was registered. Leave it out, and register the pull request again after new pushes.");
        }
        return new Loop.Options(requireNonNullElse(mode, Mode.AUTO), Boolean.TRUE.equals(singleIteration), effort);
    }
}
