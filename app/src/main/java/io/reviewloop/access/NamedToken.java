package io.reviewloop.access;

import io.reviewloop.github.Person;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An API token, without its secret. It has its owner's permissions, or the operator's if there is no owner.
 * {@code lastUsedAt} is accurate to a few minutes. A token restored from a backup is {@code suspended}, and rejected.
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
