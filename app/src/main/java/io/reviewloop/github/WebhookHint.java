package io.reviewloop.github;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import org.jspecify.annotations.Nullable;

/** A webhook's sign that something may have changed. It selects the loops to wake, and is never trusted as a fact. */
public sealed interface WebhookHint {
    enum Outcome {
        WOKE,
        /** A pass is due shortly, and will cover the hints that follow as well. */
        SCHEDULED,
        /** The event was caused by one of our own writes. */
        ECHO,
        /** No loop is waiting for the event. */
        UNHEEDED
    }

    /**
     * Finding the loop takes both the id and the name, because the payload may have an older id, and the loop an older
     * name. {@code echoOf} is our write that would cause the same event. It is {@code forWatchRules} if it could start
     * a loop or remove its label.
     */
    record PullRequestEvent(
            NodeId nodeId, PullRequestRef ref, @Nullable OwnWrite echoOf, boolean forWatchRules)
            implements WebhookHint {}

    /** A check of this commit has finished. */
    record CheckFinished(CommitId commit) implements WebhookHint {}

    /** The kind and subject of an intent. A null subject matches any subject. */
    record OwnWrite(WriteIntent.Kind kind, @Nullable String subject) {}
}
