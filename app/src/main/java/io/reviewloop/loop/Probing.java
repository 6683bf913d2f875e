package io.reviewloop.loop;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.model.ApiBudget;
import io.reviewloop.model.Lists;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.function.ToIntFunction;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * What came of sending one sweep's batches.
 *
 * @param rateLimited whether GitHub takes no further call for now
 */
record Probing(int points, boolean rateLimited) {
    private static final Logger log = LoggerFactory.getLogger(Probing.class);

    /** One batch may hold a pull request that GitHub chokes on. More failures than that are an outage. */
    private static final int MOST_FAILED_BATCHES = 2;

    /** {@code probe} sends one batch, and gives its cost. */
    static <T> Probing of(GitHub github, List<List<T>> batches, ToIntFunction<List<T>> probe) {
        Optional<ApiBudget> before = github.budget();
        int points = 0;
        int unanswered = 0;
        Deque<List<T>> left = new ArrayDeque<>(batches);
        while (!left.isEmpty()) {
            List<T> batch = left.removeFirst();
            try {
                points += probe.applyAsInt(batch);
            } catch (GitHubException e) {
                // Each loop meets the same failure at its deadline, and then reports it.
                log.warn("The probe failed. {}", e.getMessage());
                Meters.probeFailed();
                if (e.kind() == GitHubException.Kind.RATE_LIMITED) {
                    return new Probing(points, true);
                }
                points++;
                if (e.kind() != GitHubException.Kind.UNAVAILABLE || ++unanswered == MOST_FAILED_BATCHES) {
                    break;
                }
                left.addLast(Lists.anyHalfOf(batch));
            }
        }
        // GitHub takes extra points for a query that times out, and says how many only by what is left.
        int missing = unanswered == 0 ? 0 : before.map(github::pointsSpentSince).orElse(0) - points;
        return new Probing(points + Math.min(Math.max(0, missing), unanswered * GitHub.MOST_FOR_A_TIME_OUT), false);
    }
}
