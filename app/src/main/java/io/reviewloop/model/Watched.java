package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A loop that waits, as the probe sees it.
 *
 * @param pulse the pull request's when the loop last took a snapshot, or was woken
 * @param points what that snapshot cost
 * @param lookAt when it would like another, if it waits for something that the probe cannot see
 * @param probedAt when the probe last looked, or the last pass began if that is later
 */
public record Watched(
        long loopId,
        NodeId nodeId,
        String owner,
        Need need,
        @Nullable String pulse,
        int points,
        @Nullable Instant lookAt,
        Instant passedAt,
        Instant probedAt) {
    public enum Need {
        EXPECTS_REVIEW,
        RUNNING,
        /** Paused or ended, and followed for news. */
        RESTING
    }
}
