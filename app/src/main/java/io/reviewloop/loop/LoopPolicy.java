package io.reviewloop.loop;

import io.reviewloop.platform.Backoff;
import io.reviewloop.review.Effort;
import io.reviewloop.review.ReviewerRoles;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The service's limits, and the repository's own settings within those limits.
 *
 * @param earlier what a {@code reviewloop run} continues from. Null in a service
 */
public record LoopPolicy(
        Limits limits,
        RepositorySettings repository,
        Builds builds,
        boolean publishesCommitStatus,
        @Nullable CarriedState earlier) {
    public LoopPolicy(Limits limits, RepositorySettings repository, Builds builds, boolean publishesCommitStatus) {
        this(limits, repository, builds, publishesCommitStatus, null);
    }

    public LoopPolicy(Limits limits, RepositorySettings repository, Builds builds) {
        this(limits, repository, builds, false);
    }

    public LoopPolicy withLimits(Limits other) {
        return new LoopPolicy(other, repository, builds, publishesCommitStatus, earlier);
    }

    public LoopPolicy withEarlier(@Nullable CarriedState state) {
        return new LoopPolicy(limits, repository, builds, publishesCommitStatus, state);
    }

    /** {@code readLag} is how long GitHub may take to show a write that it has accepted. */
    public record Limits(
            Duration reviewTimeout,
            Duration quotaRetry,
            Duration startTimeout,
            ReviewerRoles reviewers,
            Backoff backoff,
            Duration readLag,
            int recapInterval,
            int maxRounds,
            @Nullable Effort effort,
            Duration quietPeriod,
            Duration checksTimeout,
            SpendCaps spend,
            PrivacyPolicy privacy) {

        public Limits withMaxRounds(int rounds) {
            return new Limits(
                    reviewTimeout,
                    quotaRetry,
                    startTimeout,
                    reviewers,
                    backoff,
                    readLag,
                    recapInterval,
                    rounds,
                    effort,
                    quietPeriod,
                    checksTimeout,
                    spend,
                    privacy);
        }
    }

    public ReviewerRoles reviewers() {
        return repository.reviewers().over(limits.reviewers());
    }

    /** Spending limits in US dollars, and in tokens for those that have no known price. */
    public record SpendCaps(double perLoop, @Nullable Double perDay, long tokensPerLoop) {}

    /**
     * How this pull request's fixes are verified.
     *
     * @param ciMode whether the operator has chosen to build nothing, and to rely on the pull request's checks
     * @param warnings warnings about the repository's settings file and commands
     * @param cannotBuildReason why the code cannot be built here, with the remedy
     */
    public record Builds(
            boolean ciMode, List<String> warnings, @Nullable String cannotBuildReason) {
        public static final Builds LOCAL = new Builds(false, List.of(), null);
    }
}
