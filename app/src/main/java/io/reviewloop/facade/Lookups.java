package io.reviewloop.facade;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Snapshot;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Reads from GitHub while a caller waits, and words its failures for that caller. */
@Component
record Lookups(GitHubs githubs) {
    PullRequest lookUp(String pasted) {
        PullRequestRef ref = PullRequestRef.parse(pasted, githubs.host().web());
        return find(ref)
                .orElseThrow(() -> Problem.notFound(
                        "GitHub has no pull request %s that the service's token can see. Check the number, and that the token has access to %s."
                                .formatted(ref, ref.repository())));
    }

    Snapshot snapshotOf(Loop loop) {
        try {
            return githubs.of(loop.ref()).snapshot(loop.nodeId());
        } catch (GitHubException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM,
                    "%s could not be read, so nothing was done. %s".formatted(loop.ref(), e.getMessage()));
        }
    }

    /** Empty if GitHub cannot say just now. */
    Optional<CommitId> headOf(Loop loop) {
        try {
            return githubs.of(loop.ref()).find(loop.ref()).map(PullRequest::headOid);
        } catch (GitHubException e) {
            return Optional.empty();
        }
    }

    private Optional<PullRequest> find(PullRequestRef ref) {
        try {
            return githubs.of(ref).findWithinLimits(ref);
        } catch (GitHubException e) {
            throw new Problem(Problem.Kind.UPSTREAM, "%s could not be looked up. %s".formatted(ref, e.getMessage()));
        }
    }
}
