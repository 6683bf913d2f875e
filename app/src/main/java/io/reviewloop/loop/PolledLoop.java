package io.reviewloop.loop;

import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A waiting loop, as polling sees it.
 *
 * @param fingerprint the pull request's fingerprint when the loop last took a snapshot or was woken
 * @param points the API points that the last snapshot cost
 * @param nextPassAt when the loop wants another snapshot, if it waits for something that the probe cannot detect
 */
public record PolledLoop(
        long loopId,
        NodeId nodeId,
        String owner,
        Need need,
        @Nullable String fingerprint,
        int points,
        @Nullable Instant nextPassAt,
        Instant lastPassAt) {
    public enum Need {
        EXPECTS_REVIEW,
        RUNNING,
        /** Paused or ended, but still monitored. */
        RESTING
    }
}
