package io.reviewloop.github;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * The latest changes to a diff that a review's commit does not show. After a force-push to the head, GitHub may point
 * earlier reviews at the new head. A base change is a switch to another base branch, or a force-push to it.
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
