package io.reviewloop.sandbox;

import static java.util.Objects.requireNonNull;

import graphql.schema.DataFetchingEnvironment;
import org.jspecify.annotations.Nullable;

/** Whose token a call carries: the user's, or that of an installation. */
record Caller(Account account, RateLimit rateLimit, FakeApp.@Nullable Installed installation) {
    /** GitHub also shows an App some of other owners' public data, which nothing should count on. */
    boolean sees(FakeRepository repository) {
        return installation == null || installation.covers(repository);
    }

    /** {@code permission} is an App's, such as {@code contents}. */
    boolean may(String permission, String level) {
        return installation == null || installation.has(permission, level);
    }

    boolean readsPullRequests() {
        return may("pull_requests", "read") && may("contents", "read");
    }

    /** The user's token has the scope {@code repo}, and not {@code workflow}. */
    boolean pushesWorkflows() {
        return installation != null && installation.has("workflows", "write");
    }

    boolean isSuspended() {
        return installation != null && installation.isSuspended();
    }

    static Caller of(DataFetchingEnvironment field) {
        return requireNonNull(field.getGraphQlContext().get(Caller.class));
    }
}
