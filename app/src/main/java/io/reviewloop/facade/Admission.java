package io.reviewloop.facade;

import io.reviewloop.github.GitHubException;
import io.reviewloop.github.GitHubs;
import io.reviewloop.model.Loop;
import io.reviewloop.model.Policy;
import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequest;
import io.reviewloop.model.PullRequestRef;
import io.reviewloop.model.Snapshot;
import io.reviewloop.workspace.Verifier;
import java.util.Locale;
import java.util.Optional;
import org.springframework.stereotype.Component;

/** Finds the pull request that somebody pasted, and says whether it may have a loop. */
@Component
public record Admission(GitHubs githubs, Policy.Limits limits, Verifier verifier) {
    PullRequest lookUp(String pasted) {
        PullRequestRef ref = PullRequestRef.parse(pasted, githubs.host().web());
        return find(ref)
                .orElseThrow(() -> Problem.notFound(
                        "GitHub has no pull request %s that the service's token can see. Check the number, and that the token has access to %s."
                                .formatted(ref, ref.repository())));
    }

    public void admit(PullRequest pullRequest, Loop.Options options) {
        if (!pullRequest.isOpen()) {
            throw new Problem(
                    Problem.Kind.REFUSED,
                    "%s is %s. Only an open pull request can be registered."
                            .formatted(
                                    pullRequest.ref(),
                                    pullRequest.state().name().toLowerCase(Locale.ROOT)));
        }
        Optional<String> objection =
                limits.privacy().objection(pullRequest, options).or(() -> verifier.refusal(pullRequest));
        if (objection.isPresent()) {
            throw new Problem(Problem.Kind.REFUSED, objection.get());
        }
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
    Optional<String> headOf(Loop loop) {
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
