package io.reviewloop.github;

import io.reviewloop.platform.ids.NodeId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pull request as the watch rules see it. {@code readyAt} is when it was opened, or last marked ready for review. The
 * lists cover its latest label additions and conversation comments, oldest first.
 */
public record EnrolmentCandidate(
        PullRequest pullRequest,
        boolean byBot,
        Instant readyAt,
        List<LabelEvent> labelEvents,
        List<SlashCommand> commands) {
    /** {@code person} is null for a bot or a deleted account. */
    public record LabelEvent(
            NodeId id, String label, Instant at, @Nullable String person) {}
}
