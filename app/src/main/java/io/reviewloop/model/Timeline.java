package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest events on a pull request that change its diff without showing in a review's commit.
 *
 * @param lastForcePush to the head branch, after which GitHub may point earlier reviews at the new head
 * @param lastBaseChange a switch to another base branch, or a force-push to the base branch
 */
public record Timeline(
        @Nullable Instant lastForcePush, @Nullable Instant lastBaseChange) {
    public static final Timeline EMPTY = new Timeline(null, null);

    /** GitHub's times have whole seconds, so an event in the same second as a review counts as later. */
    public boolean forcePushedSince(Instant time) {
        return lastForcePush != null && !lastForcePush.isBefore(time);
    }

    public boolean baseChangedSince(Instant time) {
        return lastBaseChange != null && !lastBaseChange.isBefore(time);
    }
}
