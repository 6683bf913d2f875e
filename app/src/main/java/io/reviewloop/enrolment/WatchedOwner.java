package io.reviewloop.enrolment;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.EnrolmentCandidateClient;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.github.ratelimit.ApiQuota;
import java.time.Clock;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** One owner's watch rules during a run of the job. Counts the API points that they spend with its credential. */
record WatchedOwner(
        String name, List<WatchRule.Active> rules, GitHubClient github, EnrolmentJobState jobState, Clock clock) {
    boolean covers(PullRequestRef ref) {
        return rules.stream().anyMatch(each -> each.rule().covers(ref));
    }

    Instant earliest(Function<WatchRule.Active, Instant> time) {
        return rules.stream().map(time).min(Comparator.naturalOrder()).orElseThrow();
    }

    /** Makes a call that costs one point. GitHub charges more for a timeout, which only the remaining quota shows. */
    <T> T callAndCharge(Function<EnrolmentCandidateClient, T> call) {
        Optional<ApiQuota> before = github.rateLimit().currentQuota();
        charge(1);
        try {
            return call.apply(github.candidateClient());
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.UNAVAILABLE) {
                before.map(github::pointsSpentSince)
                        .ifPresent(spent ->
                                charge(Math.min(Math.max(0, spent - 1), GitHubClient.MAX_TIMEOUT_PENALTY_POINTS)));
            }
            throw e;
        }
    }

    void charge(int points) {
        long pointsPerHour = github.rateLimit().pointsPerHour();
        jobState.setPace(github, jobState.paceOf(github).after(points, pointsPerHour, clock.instant()));
    }
}
