package io.reviewloop.ui.cli;

import io.reviewloop.loop.LoopRequest;
import io.reviewloop.loop.Mode;
import io.reviewloop.review.Effort;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;
import tools.jackson.databind.node.BooleanNode;
import tools.jackson.databind.node.ObjectNode;

/** The options of a loop, which {@code add} and {@code run} share. */
final class LoopOptions {

    @Option(
            names = "--mode",
            paramLabel = "MODE",
            description =
                    "auto (the default for a new loop) pushes and replies without asking; approve waits for your approval of each round; dry-run writes nothing to GitHub. Without this, a loop that restarts keeps its mode.")
    private @Nullable Mode mode;

    @Option(names = "--single-iteration", description = "Answer the existing findings, and request no review.")
    private boolean singleIteration;

    @Option(
            names = "--effort",
            paramLabel = "EFFORT",
            description = "The effort of Copilot's reviews, which sets their price: lite, balanced, max or adaptive.")
    private @Nullable Effort effort;

    @Option(names = "--follow", description = "After converging, start again on a new push, review or comment.")
    private boolean follow;

    @Option(
            names = "--allow-confidential",
            description =
                    "Let Copilot and models see the pull request, even if it is under embargo or belongs to a security advisory.")
    private boolean allowConfidential;

    boolean requestsReviews() {
        return mode != Mode.DRY_RUN && !singleIteration;
    }

    boolean follows() {
        return follow;
    }

    LoopRequest toRequest() {
        return new LoopRequest(mode, singleIteration, effort, follow, allowConfidential);
    }

    /** Returns only the options that were given. */
    ObjectNode toJson() {
        ObjectNode options = JsonTrees.object()
                .put("mode", mode == null ? null : mode.name())
                .put("singleIteration", singleIteration)
                .put("follow", follow)
                .put("allowConfidential", allowConfidential)
                .put("effort", effort == null ? null : effort.name());
        return options.removeIf(value -> value.isNull() || value.equals(BooleanNode.FALSE));
    }
}
