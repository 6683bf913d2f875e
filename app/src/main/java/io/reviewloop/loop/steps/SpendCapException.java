package io.reviewloop.loop.steps;

import io.reviewloop.loop.Step;

/** Ends a step because a spend cap forbids another call of the model. It is not a failure of the worker. */
final class SpendCapException extends RuntimeException {
    private final transient Step.EndOfPass step;

    SpendCapException(Step.EndOfPass step) {
        super(step.cause().toString());
        this.step = step;
    }

    /** The hand-off or the wait that follows. */
    Step.EndOfPass step() {
        return step;
    }
}
