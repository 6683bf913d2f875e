package io.reviewloop.model;

import org.jspecify.annotations.Nullable;

/**
 * Who makes a tool call, and where.
 *
 * @param repository as owner/name
 * @param pullRequestId the node id of the pull request that a worker's task is for
 */
public record Caller(
        String worker,
        String workspace,
        @Nullable String repository,
        @Nullable NodeId pullRequestId) {
    /** A person's own CLI is the worker of this name, followed by their user name. */
    public static final String OWN_CLI = "cli:";
}
