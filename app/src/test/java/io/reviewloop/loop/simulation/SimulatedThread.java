package io.reviewloop.loop.simulation;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.platform.ids.NodeId;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A review thread, with the true record of what happened in it. */
final class SimulatedThread {
    final String id;
    final List<ReviewComment> comments = new ArrayList<>();
    final Set<Integer> answeredRevisions = new HashSet<>();
    final LaggingValue<List<ReviewComment>> laggingComments;
    final LaggingValue<Boolean> laggingResolved;
    boolean resolved;
    boolean outdated;
    boolean resolvedByUs;
    boolean personCommented;
    boolean personReopened;

    /** The change that ReviewLoop's latest reply cites as the fix. */
    UUID citedChange;

    SimulatedThread(String id, SimulatedGitHub github) {
        this.id = id;
        laggingComments = new LaggingValue<>(github);
        laggingResolved = new LaggingValue<>(github);
    }

    ReviewComment add(ReviewComment.AuthorKind speaker, String author, String body, NodeId reviewId) {
        var comment = new ReviewComment(
                id + "#" + comments.size(), speaker, author, !author.equals("stranger"), body, "", reviewId);
        comments.add(comment);
        if (speaker != ReviewComment.AuthorKind.REVIEWLOOP) {
            laggingComments.catchUp();
        }
        return comment;
    }

    Optional<ReviewComment> latestOwnReply() {
        return comments.stream()
                .filter(comment -> comment.authorKind() == ReviewComment.AuthorKind.REVIEWLOOP)
                .reduce((earlier, later) -> later);
    }

    /** Keeps only what can be read from the thread itself, as after the loss of the database. */
    void forgetUnmarkedState() {
        personReopened = false;
        citedChange = null;
        answeredRevisions.retainAll(comments.stream()
                .flatMap(comment -> CommentMarkers.reply(comment.body()).stream())
                .map(CommentMarkers.Reply::revision)
                .toList());
    }

    ReviewThread asRead() {
        return new ReviewThread(
                new NodeId(id),
                laggingResolved.stale().orElse(resolved),
                outdated,
                "a.txt",
                1,
                null,
                laggingComments.stale().orElseGet(() -> List.copyOf(comments)));
    }
}
