package io.reviewloop.access;

import io.reviewloop.github.Person;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An API token, without its secret.
 *
 * @param owner the person whose permissions the token has; null for the operator's
 * @param lastUsedAt accurate to a few minutes
 * @param suspended whether the token was restored from a backup, and so is rejected
 */
public record NamedToken(
        long id,
        String name,
        Scope scope,
        @Nullable Person owner,
        Instant createdAt,
        @Nullable Instant lastUsedAt,
        boolean suspended) {
    public enum Scope {
        READ,
        FULL
    }
}
