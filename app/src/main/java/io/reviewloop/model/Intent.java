package io.reviewloop.model;

import java.time.Instant;

/** A write to GitHub, recorded before it is sent. {@code pushUnsettled} is whether it, or a write before it, is a push of unknown outcome. */
public record Intent(Kind kind, Instant at, boolean pushUnsettled) {
    public Intent(Kind kind, Instant at) {
        this(kind, at, kind == Kind.PUSH);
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
        REFUSE
    }
}
