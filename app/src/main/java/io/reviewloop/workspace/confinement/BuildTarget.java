package io.reviewloop.workspace.confinement;

import io.reviewloop.github.PullRequest;

/**
 * Identifies the code that a build runs, which determines the build's settings, confinement and cache.
 *
 * @param repository the name that selects the profile and the caches; it may be a former name of the repository
 * @param pullRequest the pull request's number, or 0 for a build of the base branch
 * @param fork whether the pull request is from a fork. Its base branch is then also built with the settings for forks
 */
public record BuildTarget(String repository, String baseBranch, int pullRequest, boolean fork) {
    /** Uses the repository's current name. For commands that run without a database. */
    public static BuildTarget of(PullRequest pullRequest) {
        return of(pullRequest, pullRequest.ref().repository());
    }

    public static BuildTarget of(PullRequest pullRequest, String repository) {
        return new BuildTarget(
                repository, pullRequest.baseBranch(), pullRequest.ref().number(), pullRequest.fork());
    }

    public BuildTarget base() {
        return new BuildTarget(repository, baseBranch, 0, fork);
    }

    boolean isBase() {
        return pullRequest == 0;
    }
}
