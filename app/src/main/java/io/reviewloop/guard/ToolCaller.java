package io.reviewloop.guard;

import io.reviewloop.platform.ids.NodeId;
import org.jspecify.annotations.Nullable;

/** The worker that makes a tool call, and where it is working. {@code repository} is owner/name. */
public record ToolCaller(
        String worker,
        String workspace,
        @Nullable String repository,
        @Nullable NodeId pullRequestId) {
    /** The prefix of the worker name for a person's own CLI. Their user name follows it. */
    public static final String OWN_CLI = "cli:";
}
