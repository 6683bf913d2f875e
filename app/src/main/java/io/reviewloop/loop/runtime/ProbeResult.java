package io.reviewloop.loop.runtime;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.ApiQuota;
import io.reviewloop.loop.LoopMetrics;
import io.reviewloop.platform.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** The cost of one polling cycle's batches, and whether GitHub accepts no further calls for now. */
record ProbeResult(int points, boolean rateLimited) {
    private static final Logger log = LoggerFactory.getLogger(ProbeResult.class);

    /** One batch may contain a pull request that GitHub cannot process. More failures than that indicate an outage. */
    private static final int MAX_FAILED_BATCHES = 2;

    /** {@code probe} sends one batch, and returns its cost. */
    static <T> ProbeResult sendBatches(GitHubClient github, List<List<T>> batches, ToIntFunction<List<T>> probe) {
        Optional<ApiQuota> before = github.rateLimit().currentQuota();
        int points = 0;
        int unanswered = 0;
        Deque<List<T>> left = new ArrayDeque<>(batches);
        while (!left.isEmpty()) {
            List<T> batch = left.removeFirst();
            try {
                points += probe.applyAsInt(batch);
            } catch (GitHubException e) {
                // Each loop hits the same failure at its own deadline, and reports it then.
                log.warn("The probe failed. {}", e.getMessage());
                LoopMetrics.countProbeFailure();
                if (e.kind() == GitHubException.Kind.RATE_LIMITED) {
                    return new ProbeResult(points, true);
                }
                points++;
                if (e.kind() != GitHubException.Kind.UNAVAILABLE || ++unanswered == MAX_FAILED_BATCHES) {
                    break;
                }
                left.addLast(Lists.randomHalfOf(batch));
            }
        }
        // GitHub charges extra points for a query that times out, and only the remaining quota shows how many.
        int missing = unanswered == 0 ? 0 : before.map(github::pointsSpentSince).orElse(0) - points;
        return new ProbeResult(
                points + Math.min(Math.max(0, missing), unanswered * GitHubClient.MAX_TIMEOUT_PENALTY_POINTS), false);
    }
}
