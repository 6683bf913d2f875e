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
     * Something happened to a pull request. The payload may have an older node id, and the loop an older repository
     * name, so both are needed to find the loop.
     *
     * @param echoOf the write of ours that would cause the same event, if there is one
     * @param forWatchRules whether this kind of event could start a loop, or remove its label
     */
    record PullRequestEvent(
            NodeId nodeId, PullRequestRef ref, @Nullable OwnWrite echoOf, boolean forWatchRules)
            implements WebhookHint {}

    /** A check of this commit has finished. */
    record CheckFinished(CommitId commit) implements WebhookHint {}

    /** The kind and subject of an intent. A null subject matches any subject. */
    record OwnWrite(WriteIntent.Kind kind, @Nullable String subject) {}
}
