package io.reviewloop.loop.insights;

import java.time.LocalDate;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What the loops that started in a period have achieved and cost until now.
 *
 * @param repository null if all repositories that the requester can read are included
 * @param reviewers those with the most findings first
 * @param repositories those with the most pull requests first
 * @param mostExpensive the ten pull requests that cost the most
 */
public record Insights(
        @Nullable String repository,
        LocalDate from,
        LocalDate to,
        int pullRequests,
        Convergence convergence,
        FindingOutcomes findings,
        List<ReviewerFindings> reviewers,
        Overruled overruled,
        FixedDefects defects,
        SpendSummary spend,
        List<RepositorySummary> repositories,
        List<PullRequestSpend> mostExpensive) {

    /** Describes each loop's first convergence. The medians are null if no loop has converged. */
    public record Convergence(
            int converged,
            @Nullable Double medianRounds,
            @Nullable Double medianSeconds,
            List<Bucket> byRounds,
            List<Bucket> bySeconds) {}

    /** Counts the loops above the previous bucket's {@code upTo}, and up to this one's. It is null in the last bucket. */
    public record Bucket(@Nullable Long upTo, int loops) {}

    /** {@code escalated} includes partial fixes, and fixes that were undone. */
    public record FindingOutcomes(int total, int fixed, int declined, int escalated, int open) {}

    public record ReviewerFindings(String reviewer, FindingOutcomes findings) {}

    /**
     * How often people overruled ReviewLoop. A finding counts once.
     *
     * @param decisions the findings that ReviewLoop itself fixed or declined, including those that were overruled
     * @param changed a person changed a fix to a decline, or a decline to a fix
     * @param reverted a person reverted the fix
     * @param reopened a person reopened a thread that ReviewLoop had resolved
     */
    public record Overruled(int decisions, int total, int changed, int reverted, int reopened) {}

    /** A defect is {@code reproduced} if its test failed without the fix. */
    public record FixedDefects(int fixed, int reproduced) {}

    /**
     * The averages are null if there is nothing to divide by.
     *
     * @param incomplete whether a model run reported no price, in which case the real spend is higher
     */
    public record SpendSummary(
            double dollars,
            double reviewDollars,
            double modelDollars,
            boolean incomplete,
            @Nullable Double perPullRequest,
            @Nullable Double perFixedDefect) {}

    public record RepositorySummary(
            String repository, int pullRequests, int converged, FixedDefects defects, SpendSummary spend) {}

    public record PullRequestSpend(
            long loopId, String repository, int number, double reviewDollars, double modelDollars) {
        public double dollars() {
            return reviewDollars + modelDollars;
        }
    }
}
