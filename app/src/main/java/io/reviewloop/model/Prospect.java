package io.reviewloop.model;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A pull request as the watch rules see it.
 *
 * @param readyAt when it was opened, or last marked ready for review
 * @param labellings the latest ones, oldest first
 * @param commands those among the latest comments of its conversation, oldest first
 */
public record Prospect(
        PullRequest pullRequest, boolean byBot, Instant readyAt, List<Labelling> labellings, List<Command> commands) {
    /** {@code person} is null for a bot, or an account that is gone. */
    public record Labelling(
            NodeId id, String label, Instant at, @Nullable String person) {}
}
