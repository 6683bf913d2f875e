package io.reviewloop.workspace;

import io.reviewloop.model.PullRequest;

/**
 * Whose code a build runs. That decides its settings, its confinement and its cache.
 *
 * @param repository the name that picks its profile and its caches, which may be one that the repository had earlier
 * @param pullRequest its number, or 0 for a build of the base branch
 * @param fork whether the pull request is from a fork. Its base branch is then built with a fork's settings too
 */
public record BuildTarget(String repository, String baseBranch, int pullRequest, boolean fork) {
    /** By the repository's present name, for a command that has no database. */
    public static BuildTarget of(PullRequest pullRequest) {
        return of(pullRequest, pullRequest.ref().repository());
    }

    public static BuildTarget of(PullRequest pullRequest, String repository) {
        return new BuildTarget(
                repository, pullRequest.baseBranch(), pullRequest.ref().number(), pullRequest.fork());
    }

    BuildTarget base() {
        return new BuildTarget(repository, baseBranch, 0, fork);
    }

    boolean isBase() {
        return pullRequest == 0;
    }
}
