package io.reviewloop.model;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** The service's limits, and the repository's own wishes within them. */
public record Policy(Limits limits, RepositoryRules repository) {
    public record Limits(
            Duration reviewTimeout,
            Duration quotaRetry,
            Backoff backoff,
            int recapInterval,
            int maxRounds,
            @Nullable Effort effort) {}
}
