package io.reviewloop.loop;

import java.util.Locale;

public enum LoopState {
    ACTIVE,
    BLOCKED,
    AWAITING_APPROVAL,
    PAUSED,
    STOPPED,
    CONVERGED,
    SHIPPED,
    HANDED_OFF,
    CLOSED;

    /** The indexes for polling list these states too, so a change here needs a migration. */
    public boolean isRunning() {
        return this == ACTIVE || this == BLOCKED || this == AWAITING_APPROVAL;
    }

    public boolean hasEnded() {
        return !isRunning() && this != PAUSED;
    }

    public boolean canResume() {
        return this == PAUSED || this == BLOCKED || this == STOPPED || this == HANDED_OFF;
    }

    /** The name in a sentence, as in "the loop is paused". */
    public String words() {
        return name().toLowerCase(Locale.ROOT).replace('_', ' ');
    }
}
