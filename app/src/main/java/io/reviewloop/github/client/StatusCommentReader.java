package io.reviewloop.github.client;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.StatusCommentSource;
import io.reviewloop.github.StatusTrailer;
import io.reviewloop.github.client.GitHubJson.IssueCommentNode;
import io.reviewloop.platform.ids.NodeId;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Finds our status comment in a pull request's conversation. */
final class StatusCommentReader {

    private StatusCommentReader() {}

    /**
     * Uses the last status comment, because a new credential adds one if it cannot edit the first. But of two that runs
     * added at the same moment, the earlier one wins: its run may have read it back already.
     */
    static Optional<Snapshot.StatusComment> find(List<IssueCommentNode> conversation) {
        IssueCommentNode current = null;
        Map<NodeId, String> duplicates = new HashMap<>();
        for (IssueCommentNode comment : conversation) {
            if (!comment.viewerDidAuthor()
                    || CommentMarkers.statusDigest(comment.body()).isEmpty()) {
                continue;
            }
            StatusTrailer.Lease lease = StatusTrailer.of(comment.body()).lease();
            if (current != null && lease != null && lease.first()) {
                duplicates.put(comment.id(), lease.holder());
            } else {
                current = comment;
            }
        }
        return Optional.ofNullable(current).map(comment -> read(comment, duplicates));
    }

    private static Snapshot.StatusComment read(IssueCommentNode comment, Map<NodeId, String> duplicates) {
        return new Snapshot.StatusComment(
                comment.id(),
                comment.url(),
                CommentMarkers.statusDigest(comment.body()).orElseThrow(),
                CommentMarkers.answers(comment.body()),
                new StatusCommentSource(
                        comment.body(),
                        requireNonNullElse(comment.updatedAt(), comment.creationTime()),
                        otherEditor(comment),
                        Map.copyOf(duplicates)));
    }

    /** An edit without an editor was made by an account that has been deleted since. */
    static @Nullable String otherEditor(IssueCommentNode comment) {
        if (comment.editor() == null) {
            return comment.lastEditedAt() == null ? null : "a deleted account";
        }
        return comment.editor().equals(comment.author())
                ? null
                : comment.editor().login();
    }
}
