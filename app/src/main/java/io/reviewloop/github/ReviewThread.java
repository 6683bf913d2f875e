package io.reviewloop.github;

import io.reviewloop.github.ReviewComment.AuthorKind;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Finding;
import io.reviewloop.review.Review;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** A thread with at least one comment, and no drafts. Only a current thread on the new side's lines has an anchor. */
public record ReviewThread(
        NodeId id,
        boolean resolved,
        boolean outdated,
        String path,
        @Nullable Integer line,
        @Nullable Anchor anchor,
        List<ReviewComment> comments) {
    /** The commented lines at the head, and their position in the commit that was commented on. */
    public record Anchor(Lines lines, CommitId originalCommit, Lines originalLines) {}

    /** A range of lines, counted from 1, with both ends included. */
    public record Lines(int first, int last) {}

    public ReviewComment firstComment() {
        return comments.get(0);
    }

    /** Whether it was opened by a bot whose findings ReviewLoop does not answer. */
    public boolean isAnotherBots() {
        return firstComment().authorKind() == AuthorKind.BOT;
    }

    public boolean isFrom(Review review) {
        return review.id().equals(firstComment().reviewId());
    }

    /** Returns our latest reply. There can be several, because a manual decision gets a reply of its own. */
    public Optional<ReviewComment> ourReply() {
        return comments.stream()
                .filter(comment -> comment.authorKind() == AuthorKind.REVIEWLOOP)
                .reduce((earlier, later) -> later);
    }

    /** Returns our reply to the finding's current revision, ignoring a reply to an earlier decision. */
    public Optional<ReviewComment> ourReplyTo(Finding finding) {
        return ourReply()
                .filter(reply ->
                        CommentMarkers.reply(reply.body()).orElseThrow().revision() == finding.revision());
    }

    public Optional<Finding.Quote> latestByOthers() {
        return Lists.last(byOthers()).map(last -> new Finding.Quote(last.author(), last.body(), last.url()));
    }

    /** Omits the reviewer, ReviewLoop, bots' replies and replies with a slash command, which do not take the thread over. */
    public List<ReviewComment> byOthers() {
        return comments.stream()
                .filter(comment ->
                        comment.authorKind() != AuthorKind.REVIEWER && comment.authorKind() != AuthorKind.REVIEWLOOP)
                .filter(comment -> comment.equals(firstComment())
                        || (comment.authorKind() != AuthorKind.BOT
                                && SlashCommand.parse(comment.body()).isEmpty()))
                .toList();
    }
}
