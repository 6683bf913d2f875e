package io.reviewloop.github;

import java.util.Optional;

/** What a call is authorised by, and the remedies that fit it when GitHub says no. */
interface Bearer {
    /** Throws a {@link GitHubException} that says why there is none. */
    String token();

    /** GitHub has turned this token down, so the next is fetched anew. */
    void forget(String token);

    /** Whether the token was issued so recently that a 401 may only mean that GitHub does not know it everywhere yet. */
    default boolean isNew(String token) {
        return false;
    }

    /** The cause and the remedy of a 401. */
    String whenRejected();

    /** The remedy for what is forbidden or hidden. */
    String whenRefused();

    /** Empty if GitHub has to be asked. */
    default Optional<String> login() {
        return Optional.empty();
    }
}
