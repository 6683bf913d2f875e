package io.reviewloop.loop.steps;

import io.reviewloop.loop.Step;
import io.reviewloop.loop.runtime.PassFailurePolicy;
import io.reviewloop.platform.Backoff;
import java.time.Instant;

/**
 * Lets the simulation end a pass with the service's own exceptions, and ask {@link PassFailurePolicy} for the next
 * step.
 */
public final class FailedPasses {
    private FailedPasses() {}

    public static RuntimeException workerUnavailable() {
        return new WorkerTaskRunner.WorkerUnavailableException("The worker is unavailable.");
    }

    public static RuntimeException outOfTries(String reason) {
        return new WorkerTaskRunner.OutOfTriesException(reason);
    }

    /** Rethrows a failure that leads to neither a wait nor a hand-off. */
    public static Step.EndOfPass stepAfter(RuntimeException failure, int inARow, Backoff backoff, Instant now) {
        return PassFailurePolicy.after(inARow, backoff, now).stepFor(failure).orElseThrow(() -> failure);
    }
}
