package io.reviewloop.github.client;

import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubJson.IssueCommentNode;
import io.reviewloop.github.client.GitHubJson.ReviewNode;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.TextFormat;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import tools.jackson.databind.JsonNode;

/**
 * Reads a few of a snapshot's threads again, with the pull request's state, its approvals and its latest commands. A new
 * snapshot of thousands of threads would take a hundred queries.
 */
record SnapshotRechecker(GitHubGraphQlApi api) {

    /** False if anything differs or cannot be read. A new snapshot then finds out what has happened. */
    boolean isUnchanged(Snapshot snapshot, List<ReviewThread> threads) {
        return Lists.batches(threads, GitHubGraphQlApi.MAX_PAGE_SIZE).stream().allMatch(batch -> {
            List<NodeId> ids = batch.stream().map(ReviewThread::id).toList();
            GraphQlTransport.Response response =
                    api.send("recheck", Map.of("id", snapshot.pullRequest().id(), "ids", ids));
            JsonNode nodes = response.data().path("nodes");
            return response.errors().isEmpty()
                    && isSame(snapshot, response.data().path("node"))
                    && IntStream.range(0, batch.size()).allMatch(index -> isSame(batch.get(index), nodes.path(index)));
        });
    }

    private boolean isSame(Snapshot snapshot, JsonNode pullRequest) {
        if (!pullRequest.isObject() || pullRequest.at("/reviews/pageInfo/more").asBoolean()) {
            return false;
        }
        List<ReviewNode> reviews = GraphQlPaginator.nodes(List.of(pullRequest.path("reviews")), ReviewNode.class);
        List<IssueCommentNode> comments =
                GraphQlPaginator.nodes(List.of(pullRequest.path("comments")), IssueCommentNode.class);
        return GitHubJson.pullRequest(pullRequest).equals(snapshot.pullRequest())
                && VerdictAndCommandReader.verdicts(reviews, api.reviewer()).equals(snapshot.reviewerVerdicts())
                && reviews.stream().anyMatch(review -> review.draft() && review.viewerDidAuthor())
                        == snapshot.ownDraftReview()
                && snapshot.commands().containsAll(VerdictAndCommandReader.commandsInConversation(comments));
    }

    private static boolean isSame(ReviewThread thread, JsonNode node) {
        List<String> bodies = node.at("/comments/nodes")
                .valueStream()
                .map(comment -> TextFormat.replaceNul(comment.path("body").asString("")))
                .toList();
        return node.isObject()
                && node.path("isResolved").asBoolean() == thread.resolved()
                && node.path("isOutdated").asBoolean() == thread.outdated()
                && node.at("/comments/totalCount").asInt() == bodies.size()
                && bodies.equals(
                        thread.comments().stream().map(ReviewComment::body).toList());
    }
}
