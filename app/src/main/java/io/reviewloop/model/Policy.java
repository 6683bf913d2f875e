package io.reviewloop.model;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The service's limits, and the repository's own wishes within them. */
public record Policy(Limits limits, RepositoryRules repository, Builds builds) {
    /** {@code readLag} is how long GitHub may take to show a write that it has accepted. */
    public record Limits(
            Duration reviewTimeout,
            Duration quotaRetry,
            Backoff backoff,
            Duration readLag,
            int recapInterval,
            int maxRounds,
            @Nullable Effort effort,
            Duration quietPeriod,
            Duration checksTimeout,
            SpendCaps spend,
            Privacy privacy) {}

    /** In US dollars. */
    public record SpendCaps(double perLoop, @Nullable Double perDay) {}

    /**
     * How this pull request's fixes are verified.
     *
     * @param ciMode whether the operator has chosen to build nothing, and to let the checks judge
     * @param warnings what people should know about the repository's file and commands
     * @param refusal why its code cannot be built here, with the remedy
     */
    public record Builds(
            boolean ciMode, List<String> warnings, @Nullable String refusal) {
        public static final Builds HERE = new Builds(false, List.of(), null);
    }
}
