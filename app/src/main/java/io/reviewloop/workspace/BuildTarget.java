package io.reviewloop.workspace;

import io.reviewloop.model.PullRequest;

/** Whose code a build runs. That decides its settings, its confinement and its caches. */
public record BuildTarget(String repository, int pullRequest, boolean fork) {
    public static BuildTarget of(PullRequest pullRequest) {
        return new BuildTarget(pullRequest.ref().repository(), pullRequest.ref().number(), pullRequest.fork());
    }
}
