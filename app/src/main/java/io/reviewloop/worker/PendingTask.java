package io.reviewloop.worker;

import io.reviewloop.worker.external.ExternalTask;
import java.time.Instant;

/**
 * A task whose answer comes later.
 *
 * @param id the id of an external task, or zero
 * @param askAgainAt when the loop asks again, unless the answer wakes it sooner
 */
public record PendingTask(Awaited awaited, ExternalTask.Kind kind, long id, Instant askAgainAt) {
    public enum Awaited {
        CLAIM,
        /** No agent seems to be running, so people are notified. */
        OVERDUE_CLAIM,
        CLAIMED_ANSWER,
        CODING_AGENT,
        TURN_TO_WRITE
    }
}
