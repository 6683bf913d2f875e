package io.reviewloop.review;

import java.util.Locale;

/** What a loop does about a review bot. */
public enum ReviewerRole {
    /** It is requested and awaited, and the loop cannot converge until it has read the head. */
    REQUIRED,
    /** It is requested, and awaited until its time-out. The proof says if it was missed. */
    OPTIONAL,
    /** Its findings are triaged, but it is never requested or awaited. */
    ANSWER,
    /** The loop acts as if it had written nothing. */
    IGNORE;

    public boolean isAwaited() {
        return this == REQUIRED || this == OPTIONAL;
    }

    public String label() {
        return name().toLowerCase(Locale.ROOT);
    }
}
