package io.reviewloop.loop.service;

import io.reviewloop.github.BotSignals;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubClient;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.github.client.GitHubException;
import io.reviewloop.loop.Loop;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import java.util.Optional;
import java.util.function.Function;
import org.springframework.stereotype.Component;

/** Reads pull requests from GitHub during a request, and turns failures into messages for the caller. */
@Component
record PullRequestLookup(GitHubClientRegistry githubs) {
    PullRequest lookUp(String pullRequestText) {
        PullRequestRef ref =
                PullRequestRef.parse(pullRequestText, githubs.host().web());
        try {
            return githubs.clientFor(ref)
                    .findWithinLimits(ref)
                    .orElseThrow(() -> Problem.notFound(
                            "GitHub has no pull request %s that the service's token can see. Check the number, and that the token has access to %s."
                                    .formatted(ref, ref.repository())));
        } catch (GitHubException e) {
            throw new Problem(Problem.Kind.UPSTREAM, "%s could not be looked up. %s".formatted(ref, e.getMessage()));
        }
    }

    Snapshot fetchSnapshot(Loop loop) {
        return read(loop.ref(), github -> github.snapshot(loop.nodeId()))
                .forReviewers(loop.reviewerRoles(), BotSignals.NONE);
    }

    <T> T read(PullRequestRef ref, Function<GitHubClient, T> reader) {
        try {
            return reader.apply(githubs.clientFor(ref));
        } catch (GitHubException e) {
            throw new Problem(
                    Problem.Kind.UPSTREAM,
                    "%s could not be read, so nothing was done. %s".formatted(ref, e.getMessage()));
        }
    }

    /** Returns empty if the pull request cannot be read from GitHub at the moment. */
    Optional<PullRequest> find(Loop loop) {
        try {
            return githubs.clientFor(loop.ref()).find(loop.ref());
        } catch (GitHubException e) {
            return Optional.empty();
        }
    }

    Optional<CommitId> findHead(Loop loop) {
        return find(loop).map(PullRequest::headOid);
    }
}
