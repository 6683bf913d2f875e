package io.reviewloop.github;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.BotActivity;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What bots other than Copilot have posted, and our requests to them, oldest first. The snapshot's query reads these
 * anyway, and they are interpreted only for the bots that the settings list.
 */
public record BotPosts(List<PostedReview> reviews, List<Comment> comments, List<Request> requests) {
    public static final BotPosts NONE = new BotPosts(List.of(), List.of(), List.of());

    public record PostedReview(
            String login, NodeId id, String url, @Nullable CommitId commit, Instant submittedAt, String body) {}

    /** A comment in the conversation. */
    public record Comment(String login, BotActivity.Comment content) {}

    /** One of our comments that requests a review. {@code reviewer} is the bot's key. */
    public record Request(String reviewer, CommitId head, Instant at) {}
}
