package io.reviewloop.github.client;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.client.GitHubJson.Actor;
import io.reviewloop.github.client.GitHubJson.IssueCommentNode;
import io.reviewloop.github.client.GitHubJson.ReviewNode;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.secrets.Sha256Digest;
import java.util.List;
import java.util.stream.Stream;

/** Computes a digest that changes when someone pushes, or when a person comments or reviews. */
final class ActivityDigest {
    private ActivityDigest() {}

    static String of(CommitId head, List<IssueCommentNode> comments, List<ReviewNode> reviews) {
        // ReviewLoop may write as a person's account, so its markers tell their comments apart.
        Stream<String> commentIds = comments.stream()
                .filter(comment -> Actor.person(comment.author()).isPresent())
                .filter(comment -> !(comment.viewerDidAuthor() && CommentMarkers.hasAny(comment.body())))
                .map(comment -> comment.id().value());
        // Every reply in a thread, ours too, makes an empty review.
        Stream<String> reviewIds = reviews.stream()
                .filter(review -> Actor.person(review.author()).isPresent() && !review.draft())
                .filter(review -> !review.body().isBlank() || !review.state().equals("COMMENTED"))
                .map(review -> review.id().value());
        return Sha256Digest.of(Stream.concat(Stream.of(head.value()), Stream.concat(commentIds, reviewIds))
                .toList());
    }
}
