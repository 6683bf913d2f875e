package io.reviewloop.enrolment;

import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.ApiQuota;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;

/** Counts the API points that the watch rules spend with one credential. */
record ApiCostMeter(GitHubClient github, EnrolmentJobState jobState, Clock clock) {
    void addPoint() {
        addPoints(1);
    }

    /**
     * Makes a call that costs one point. GitHub charges more for a timeout, and that cost can only be inferred from the
     * remaining quota.
     */
    <T> T callAndCharge(Supplier<T> call) {
        Optional<ApiQuota> before = github.quota();
        addPoint();
        try {
            return call.get();
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.UNAVAILABLE) {
                before.map(github::pointsSpentSince)
                        .ifPresent(spent ->
                                addPoints(Math.min(Math.max(0, spent - 1), GitHubClient.MAX_TIMEOUT_PENALTY_POINTS)));
            }
            throw e;
        }
    }

    private void addPoints(int points) {
        jobState.setPace(github, jobState.paceOf(github).after(points, github.pointsPerHour(), clock.instant()));
    }
}
