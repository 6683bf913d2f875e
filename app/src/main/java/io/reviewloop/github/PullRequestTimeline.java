package io.reviewloop.github;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest events that changed a pull request's diff in a way that a review's commit does not show.
 *
 * @param lastForcePush the last force-push to the head branch, after which GitHub may point earlier reviews at the new
 *     head
 * @param lastBaseChange the last switch to another base branch, or force-push to the base branch
 */
public record PullRequestTimeline(
        @Nullable Instant lastForcePush, @Nullable Instant lastBaseChange) {
    public static final PullRequestTimeline EMPTY = new PullRequestTimeline(null, null);

    /** GitHub's times have whole seconds, so an event in the same second as a review counts as later. */
    public boolean forcePushedSince(Instant time) {
        return lastForcePush != null && !lastForcePush.isBefore(time);
    }

    public boolean baseChangedSince(Instant time) {
        return lastBaseChange != null && !lastBaseChange.isBefore(time);
    }
}
