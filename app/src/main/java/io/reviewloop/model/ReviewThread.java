package io.reviewloop.model;

import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * A public review thread.
 *
 * @param anchor null unless the thread is current and sits on lines of the new side
 * @param comments never empty; drafts are left out
 */
public record ReviewThread(
        NodeId id,
        boolean resolved,
        boolean outdated,
        String path,
        @Nullable Integer line,
        @Nullable Anchor anchor,
        List<Comment> comments) {
    /** The commented lines at the head, and where they stood in the commit that was commented on. */
    public record Anchor(Lines lines, CommitId originalCommit, Lines originalLines) {}

    /** Counted from 1, both ends included. */
    public record Lines(int first, int last) {}

    public Comment opening() {
        return comments.get(0);
    }

    public boolean isFrom(Review review) {
        return review.id().equals(opening().reviewId());
    }

    /** The latest, as a person's decision gets a reply of its own. */
    public Optional<Comment> ourReply() {
        return comments.stream()
                .filter(comment -> comment.speaker() == Comment.Speaker.REVIEWLOOP)
                .reduce((earlier, later) -> later);
    }

    /** Our reply to the finding as it stands now, and not to an earlier decision on it. */
    public Optional<Comment> ourReplyTo(Finding finding) {
        return ourReply()
                .filter(reply -> Markers.reply(reply.body()).orElseThrow().revision() == finding.revision());
    }

    public Optional<Finding.Quote> latestByOthers() {
        return byOthers().stream()
                .reduce((earlier, later) -> later)
                .map(last -> new Finding.Quote(last.author(), last.body(), last.url()));
    }

    /** The comments of everyone but Copilot and us. A command in a reply is said to us, and takes nothing over. */
    public List<Comment> byOthers() {
        return comments.stream()
                .filter(comment ->
                        comment.speaker() != Comment.Speaker.COPILOT && comment.speaker() != Comment.Speaker.REVIEWLOOP)
                .filter(comment ->
                        comment.equals(opening()) || Command.in(comment.body()).isEmpty())
                .toList();
    }
}
