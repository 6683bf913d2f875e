package io.reviewloop.review;

import io.reviewloop.platform.ids.CommitId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What one bot has written on a pull request, oldest first. It holds nothing from a person or another app, whatever
 * their names.
 *
 * @param reviews its reviews of any commit, without the empty ones that GitHub makes for replies in threads
 * @param comments its comments in the conversation, as last edited
 * @param checks the newest run of each of its checks and commit statuses on the head
 * @param reactions its reactions to the pull request, and to the latest comments in the conversation
 */
public record BotActivity(
        CommitId head,
        List<PostedReview> reviews,
        List<Comment> comments,
        List<Check> checks,
        List<Reaction> reactions) {

    /** {@code commit} is null if it is unknown. {@code threads} counts the threads that the review opened. */
    public record PostedReview(String url, @Nullable CommitId commit, Instant submittedAt, String body, int threads) {}

    /** {@code updatedAt} equals {@code createdAt} until the comment is edited. */
    public record Comment(String url, Instant createdAt, Instant updatedAt, String body) {}

    /**
     * A check run or a commit status.
     *
     * @param text a check's title, summary and text on separate lines, or a status's description
     * @param at when it finished, or else when it started
     */
    public record Check(String name, boolean running, String text, String url, Instant at) {}

    /** {@code content} is GitHub's name for the emoji, such as {@code EYES} or {@code THUMBS_UP}. */
    public record Reaction(String content, Instant at) {}
}
