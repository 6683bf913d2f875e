package io.reviewloop.model;

import java.time.Duration;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A write to GitHub, recorded before it is sent.
 *
 * @param pushUnsettled whether it, or a write before it, is a push of unknown outcome
 * @param inFlightUntil until when its sender may still send it or await its answer; null once the call is known to have ended
 */
public record Intent(
        Kind kind,
        Instant at,
        boolean pushUnsettled,
        @Nullable Instant inFlightUntil) {
    public Intent(Kind kind, Instant at) {
        this(kind, at, null);
    }

    public Intent(Kind kind, Instant at, @Nullable Instant inFlightUntil) {
        this(kind, at, kind == Kind.PUSH, inFlightUntil);
    }

    /** When it may be repeated. A short {@code pause} never ends the wait for a sender that may only be frozen. */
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
        RERUN
    }
}
