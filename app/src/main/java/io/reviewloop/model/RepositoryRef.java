package io.reviewloop.model;

/** A repository's id on GitHub, which never changes, and the owner/name that it has now. */
public record RepositoryRef(NodeId id, String name) {
    public static RepositoryRef of(PullRequest pullRequest) {
        return new RepositoryRef(pullRequest.repositoryId(), pullRequest.ref().repository());
    }
}
