package io.reviewloop.github;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call that GitHub did not carry out, or may not have. The message names the cause and the remedy. */
public final class GitHubException extends RuntimeException {
    public enum Kind {
        UNAUTHORIZED,
        FORBIDDEN,
        NOT_FOUND,
        RATE_LIMITED,
        /** We held the write back ourselves: it had no turn within our cap on writes, or it missed its deadline. */
        PACED,
        /** No usable answer came, so a write may have taken effect. */
        UNAVAILABLE,
        REJECTED
    }

    private final Kind kind;
    private final @Nullable Instant until;

    GitHubException(Kind kind, String message) {
        this(kind, message, null);
    }

    GitHubException(Kind kind, String message, @Nullable Instant until) {
        super(message);
        this.kind = kind;
        this.until = until;
    }

    public Kind kind() {
        return kind;
    }

    /** When a limit lifts. */
    public Optional<Instant> until() {
        return Optional.ofNullable(until);
    }

    public boolean mayHaveTakenEffect() {
        return kind == Kind.UNAVAILABLE;
    }

    /** Whether GitHub heard the call and said no, so that the same call would fail again. */
    public boolean isRefusal() {
        return kind == Kind.FORBIDDEN || kind == Kind.NOT_FOUND || kind == Kind.REJECTED;
    }
}
