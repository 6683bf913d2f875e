package io.reviewloop.github.client;

import java.time.Instant;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A call to GitHub that failed, or whose outcome is unknown. The message names the cause and the remedy. */
public final class GitHubException extends RuntimeException {
    public enum Kind {
        UNAUTHORIZED,
        FORBIDDEN,
        NOT_FOUND,
        RATE_LIMITED,
        /** The write was not sent, because it missed its deadline. */
        PACED,
        /** No usable response arrived, so a write may have taken effect. */
        UNAVAILABLE,
        REJECTED
    }

    private final Kind kind;
    private final @Nullable Instant until;

    public GitHubException(Kind kind, String message) {
        this(kind, message, null);
    }

    public GitHubException(Kind kind, String message, @Nullable Instant until) {
        super(message);
        this.kind = kind;
        this.until = until;
    }

    public Kind kind() {
        return kind;
    }

    public Optional<Instant> until() {
        return Optional.ofNullable(until);
    }

    public boolean mayHaveTakenEffect() {
        return kind == Kind.UNAVAILABLE;
    }

    /** Returns whether GitHub received the call and rejected it, so that the same call would fail again. */
    public boolean isRejection() {
        return kind == Kind.FORBIDDEN || kind == Kind.NOT_FOUND || kind == Kind.REJECTED;
    }
}
