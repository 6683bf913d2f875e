package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * An API token, without its secret.
 *
 * @param owner whose permissions it has; null for the operator's
 * @param lastUsedAt to the nearest few minutes
 * @param suspended whether it came from a backup, and so is refused
 */
public record NamedToken(
        long id,
        String name,
        Scope scope,
        @Nullable Person owner,
        Instant createdAt,
        @Nullable Instant lastUsedAt,
        boolean suspended) {
    /** Followed by 64 hexadecimal digits, so that a secret which has strayed can be recognised. */
    public static final String PREFIX = "rlt_";

    public static final String SHAPE = PREFIX + "[0-9a-f]{64}";

    public enum Scope {
        READ,
        FULL
    }
}
