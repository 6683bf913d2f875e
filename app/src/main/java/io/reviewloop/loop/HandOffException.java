package io.reviewloop.loop;

/** Ends a pass with a hand-off, from code that is too deep in an executor to return a step. */
public final class HandOffException extends RuntimeException {
    private final transient Cause.HandOff reason;

    public HandOffException(Cause.HandOff reason) {
        super(reason.toString());
        this.reason = reason;
    }

    public Cause.HandOff reason() {
        return reason;
    }
}
