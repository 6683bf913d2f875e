package io.reviewloop.model;

/** A pull request as GitHub describes it. {@code id} is its GraphQL node id. */
public record PullRequest(
        String id,
        PullRequestRef ref,
        String url,
        String title,
        String author,
        String body,
        State state,
        boolean fork,
        String baseBranch,
        String headBranch,
        String headOid,
        boolean headIsDefaultBranch) {
    public enum State {
        OPEN,
        CLOSED,
        MERGED
    }

    public boolean isOpen() {
        return state == State.OPEN;
    }
}
