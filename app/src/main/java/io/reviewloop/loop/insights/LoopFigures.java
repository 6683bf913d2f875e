package io.reviewloop.loop.insights;

import org.jspecify.annotations.Nullable;

/**
 * What one loop adds to the insights.
 *
 * @param converged null if the loop has never converged
 * @param hasUnpricedRuns whether one of its model runs reported no price
 */
record LoopFigures(
        Insights.PullRequestSpend spend,
        boolean hasUnpricedRuns,
        @Nullable Converged converged) {
    /** {@code seconds} counts from the loop's first start. */
    record Converged(int rounds, long seconds) {}
}
