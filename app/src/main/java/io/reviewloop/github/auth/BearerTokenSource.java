package io.reviewloop.github.auth;

import java.util.Optional;

/** Supplies the token for calls to GitHub, and the advice to show when GitHub rejects that token. */
public interface BearerTokenSource {
    /** Returns the token, or throws a {@code GitHubException} that says why there is none. */
    String token();

    /** Discards a cached token that GitHub has rejected, so that the next call fetches a new one. */
    default void invalidate(String token) {}

    /** A token that was just issued can get a 401 until it has reached all of GitHub's servers. */
    default boolean isNewlyIssued(String token) {
        return false;
    }

    /** Returns the token that ReviewLoop has had GitHub issue, if one is cached. Makes no call. */
    default Optional<String> cachedToken() {
        return Optional.empty();
    }

    String unauthorizedMessage();

    /** Returns the remedy for a resource that is forbidden or hidden. */
    String forbiddenRemedy();

    /** Returns the account's login, or empty if it must be fetched from GitHub. */
    default Optional<String> login() {
        return Optional.empty();
    }
}
