package io.reviewloop.github;

import io.reviewloop.platform.ids.NodeId;

/** A repository's id on GitHub, which never changes, and its current owner/name. */
public record RepositoryRef(NodeId id, String name) {
    public static RepositoryRef of(PullRequest pullRequest) {
        return new RepositoryRef(pullRequest.repositoryId(), pullRequest.ref().repository());
    }
}
