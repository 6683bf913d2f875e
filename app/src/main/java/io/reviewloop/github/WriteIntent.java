package io.reviewloop.github;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A write to GitHub, recorded before it is sent. {@code pushUnsettled} means that it or an earlier write is a push with
 * an unknown outcome. It may be sent or answered until {@code inFlightUntil}, which is null once it has ended.
 */
public record WriteIntent(
        Kind kind,
        Instant at,
        boolean pushUnsettled,
        @Nullable Instant inFlightUntil) {
    public WriteIntent(Kind kind, Instant at) {
        this(kind, at, null);
    }

    public WriteIntent(Kind kind, Instant at, @Nullable Instant inFlightUntil) {
        this(kind, at, kind == Kind.PUSH, inFlightUntil);
    }

    /** The write is never repeated before {@code inFlightUntil}, because the sender may only be stalled. */
    public Instant repeatableAt(Duration pause) {
        Instant paused = at.plus(pause);
        return inFlightUntil != null && inFlightUntil.isAfter(paused) ? inFlightUntil : paused;
    }

    public enum Kind {
        REQUEST,
        PUSH,
        REPLY,
        RESOLVE,
        STATUS,
        REOPEN,
        REWORD,
        REACT,
        REFUSE,
        RERUN,
        COMMIT_STATUS
    }
}
