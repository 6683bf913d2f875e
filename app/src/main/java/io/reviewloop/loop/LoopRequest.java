package io.reviewloop.loop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.review.Effort;
import org.jspecify.annotations.Nullable;

/** The options that a caller gives when registering a pull request. {@code mode} is null if they chose none. */
public record LoopRequest(
        @Nullable Mode mode,
        boolean singleIteration,
        @Nullable Effort effort,
        boolean follow,
        boolean allowConfidential) {

    public Loop.Options forNewLoop() {
        return withDefaultMode(Mode.AUTO);
    }

    /** Keeps the loop's mode, so that a restart never writes more than a person has chosen to allow. */
    public Loop.Options forRestartOf(Loop ended) {
        return withDefaultMode(ended.options().mode());
    }

    private Loop.Options withDefaultMode(Mode defaultMode) {
        return new Loop.Options(
                requireNonNullElse(mode, defaultMode), singleIteration, effort, follow, allowConfidential);
    }
}
