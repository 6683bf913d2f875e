package io.reviewloop.model;

import java.time.Instant;

/** A write to GitHub, recorded before it is sent. */
public record Intent(Kind kind, Instant at) {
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
