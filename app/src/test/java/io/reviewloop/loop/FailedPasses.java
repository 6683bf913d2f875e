package io.reviewloop.loop;

import io.reviewloop.model.Backoff;
import io.reviewloop.model.Step;
import java.time.Instant;

/** Lets the simulation end a pass with the service's own failures, and ask {@link Setbacks} what follows. */
public final class FailedPasses {
    private FailedPasses() {}

    public static RuntimeException workerUnavailable() {
        return new WorkerTasks.Unavailable("The worker is unavailable.");
    }

    public static RuntimeException outOfTries(String reason) {
        return new WorkerTasks.OutOfTries(reason);
    }

    /** Throws a failure again that is neither waited out nor handed off. */
    public static Step.Rest stepAfter(RuntimeException failure, int inARow, Backoff backoff, Instant now) {
        return Setbacks.after(inARow, backoff, now).stepFor(failure).orElseThrow(() -> failure);
    }
}
