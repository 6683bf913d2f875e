package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;

import graphql.schema.DataFetchingEnvironment;
import org.jspecify.annotations.Nullable;

/** The owner of a call's token: the user, or an App installation. */
record SandboxCaller(FakeAccount account, FakeRateLimit rateLimit, FakeApp.@Nullable FakeInstallation installation) {
    /**
     * An installation sees only its owner's repositories. GitHub also shows an App some of other owners' public data,
     * but the service must not rely on that.
     */
    boolean canSee(FakeRepository repository) {
        return installation == null || installation.covers(repository);
    }

    /** {@code permission} is a GitHub App permission, such as {@code contents}. */
    boolean hasPermission(String permission, String level) {
        return installation == null || installation.has(permission, level);
    }

    boolean canReadPullRequests() {
        return hasPermission("pull_requests", "read") && hasPermission("contents", "read");
    }

    /** The user's token has the scope {@code repo}, and not {@code workflow}. */
    boolean canPushWorkflows() {
        return installation != null && installation.has("workflows", "write");
    }

    boolean isSuspended() {
        return installation != null && installation.isSuspended();
    }

    static SandboxCaller of(DataFetchingEnvironment field) {
        return requireNonNull(field.getGraphQlContext().get(SandboxCaller.class));
    }
}
