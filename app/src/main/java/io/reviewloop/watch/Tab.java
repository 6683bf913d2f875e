package io.reviewloop.watch;

import io.reviewloop.github.GitHub;
import io.reviewloop.github.GitHubException;
import io.reviewloop.model.ApiBudget;
import java.time.Clock;
import java.util.Optional;
import java.util.function.Supplier;

/** Charges the watch rules for what they spend of one credential's points. */
record Tab(GitHub github, PatrolNotes notes, Clock clock) {
    void addPoint() {
        add(1);
    }

    /** Makes a call of one point. GitHub takes more if it times out, and says how many only by what is left. */
    <T> T payFor(Supplier<T> call) {
        Optional<ApiBudget> before = github.budget();
        addPoint();
        try {
            return call.get();
        } catch (GitHubException e) {
            if (e.kind() == GitHubException.Kind.UNAVAILABLE) {
                before.map(github::pointsSpentSince)
                        .ifPresent(spent -> add(Math.min(Math.max(0, spent - 1), GitHub.MOST_FOR_A_TIME_OUT)));
            }
            throw e;
        }
    }

    private void add(int points) {
        notes.setPace(github, notes.paceOf(github).after(points, github.pointsPerHour(), clock.instant()));
    }
}
