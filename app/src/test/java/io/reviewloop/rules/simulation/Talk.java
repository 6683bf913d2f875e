package io.reviewloop.rules.simulation;

import io.reviewloop.model.Comment;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.ReviewThread;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;

/** A review thread, with what really happened in it. */
final class Talk {
    final String id;
    final List<Comment> comments = new ArrayList<>();
    final Set<Integer> answeredRevisions = new HashSet<>();
    final Lagging<List<Comment>> laggingComments;
    final Lagging<Boolean> laggingResolved;
    boolean resolved;
    boolean outdated;
    boolean resolvedByUs;
    boolean personSpoke;
    boolean personReopened;

    /** The change that our latest reply gives as the fix. */
    UUID cited;

    Talk(String id, World world) {
        this.id = id;
        laggingComments = new Lagging<>(world);
        laggingResolved = new Lagging<>(world);
    }

    Comment add(Comment.Speaker speaker, String author, String body, NodeId reviewId) {
        var comment = new Comment(
                id + "#" + comments.size(), speaker, author, !author.equals("stranger"), body, "", reviewId);
        comments.add(comment);
        if (speaker != Comment.Speaker.REVIEWLOOP) {
            laggingComments.catchUp();
        }
        return comment;
    }

    Optional<Comment> ourLatest() {
        return comments.stream()
                .filter(comment -> comment.speaker() == Comment.Speaker.REVIEWLOOP)
                .reduce((earlier, later) -> later);
    }

    /** Leaves only what can be read from the thread itself. */
    void forget() {
        personReopened = false;
        cited = null;
        answeredRevisions.retainAll(comments.stream()
                .flatMap(comment -> Markers.reply(comment.body()).stream())
                .map(Markers.Reply::revision)
                .toList());
    }

    ReviewThread shown() {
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
