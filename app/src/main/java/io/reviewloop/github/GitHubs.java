package io.reviewloop.github;

import io.reviewloop.model.PullRequestRef;

/** Picks the credential for a repository. Each credential has one {@link GitHub}, with its own budget and pacing. */
public final class GitHubs {
    private final GitHub byToken;

    public GitHubs(GitHub byToken) {
        this.byToken = byToken;
    }

    public GitHubHost host() {
        return byToken.host();
    }

    public GitHub of(PullRequestRef ref) {
        return of(ref.owner());
    }

    /** For the repositories of one user or organisation. */
    public GitHub of(String owner) {
        return byToken;
    }
}
