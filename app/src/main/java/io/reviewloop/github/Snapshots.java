package io.reviewloop.github;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.reviewloop.github.Wire.CommentNode;
import io.reviewloop.github.Wire.IssueCommentNode;
import io.reviewloop.github.Wire.RequestNode;
import io.reviewloop.github.Wire.ReviewNode;
import io.reviewloop.github.Wire.ThreadNode;
import io.reviewloop.model.CheckRun;
import io.reviewloop.model.Checks;
import io.reviewloop.model.Command;
import io.reviewloop.model.Comment;
import io.reviewloop.model.Comment.Speaker;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Review;
import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.Snapshot;
import io.reviewloop.model.Timeline;
import io.reviewloop.review.ReviewBodies;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads all of a pull request into a {@link Snapshot}. */
final class Snapshots {
    private static final int CODE_LINES = 6;

    private final Api api;
    private final Connections connections;

    Snapshots(Api api) {
        this.api = api;
        this.connections = new Connections(api);
    }

    GitHub.Look take(NodeId id) {
        Transport.Response response = api.send("snapshot", Map.of("id", id, "pullRequest", id));
        JsonNode node = Api.at(response.apartFrom(CheckReader::isRefusal), "snapshot", "/node");
        Sizes.check(node);
        return new GitHub.Look(read(id, node, response.errors().isEmpty()), Pulse.of(node), Sizes.points(node));
    }

    private Snapshot read(NodeId id, JsonNode node, boolean withChecks) {
        List<IssueCommentNode> conversation =
                connections.forwards(node.path("comments"), "more-issue-comments", id, IssueCommentNode.class);
        List<Command> commands = new ArrayList<>(People.commandsInConversation(conversation));
        List<ReviewNode> reviews = connections.backwards(node.path("reviews"), "more-reviews", id, ReviewNode.class);
        Set<NodeId> byWriters = reviews.stream()
                .filter(review -> review.authorCanPushToRepository()
                        && Wire.Actor.person(review.author()).isPresent())
                .map(ReviewNode::id)
                .collect(Collectors.toSet());
        boolean ownDraft = reviews.stream().anyMatch(review -> review.draft() && review.viewerDidAuthor());

        Map<NodeId, ReviewThread> threads = new LinkedHashMap<>();
        for (ThreadNode thread :
                connections.forwards(node.path("reviewThreads"), "more-threads", id, ThreadNode.class)) {
            List<CommentNode> comments =
                    connections.forwards(thread.comments(), "more-thread-comments", thread.id(), CommentNode.class);
            ownDraft |= comments.stream().anyMatch(comment -> comment.draft() && comment.viewerDidAuthor());
            List<CommentNode> visible =
                    comments.stream().filter(comment -> !comment.draft()).toList();
            if (!visible.isEmpty()) {
                threads.put(thread.id(), thread(thread, visible, byWriters));
                commands.addAll(People.commandsInThread(thread.id(), visible));
            }
        }
        List<CheckRun> runs = withChecks ? new CheckReader(api).ofHead(node) : List.of();
        return new Snapshot(
                Wire.pullRequest(node),
                node.at("/baseRef/target/oid")
                        .stringValueOpt()
                        .map(CommitId::new)
                        .orElse(null),
                listsCopilot(node.path("reviewRequests"), id),
                reviews.stream()
                        .filter(review -> review.byCopilot() && review.submittedAt() != null)
                        .map(Snapshots::review)
                        .toList(),
                Collections.unmodifiableMap(threads),
                statusComment(conversation).orElse(null),
                ownDraft,
                opinions(reviews),
                commands,
                People.refusedCommands(conversation),
                withChecks ? Checks.of(runs) : Checks.UNKNOWN,
                runs,
                new Timeline(lastEvent(node, "lastForcePush"), lastEvent(node, "lastBaseChange")));
    }

    private static List<Snapshot.Opinion> opinions(List<ReviewNode> reviews) {
        Set<NodeId> byBots = reviews.stream()
                .filter(review -> review.author() != null && review.author().isBot())
                .map(ReviewNode::id)
                .collect(Collectors.toSet());
        return People.opinions(reviews).stream()
                .map(opinion -> byBots.contains(opinion.reviewId()) ? opinion.asBots() : opinion)
                .toList();
    }

    private static @Nullable Instant lastEvent(JsonNode pullRequest, String alias) {
        return pullRequest
                .path(alias)
                .at("/nodes/0/createdAt")
                .stringValueOpt()
                .map(Instant::parse)
                .orElse(null);
    }

    boolean listsCopilot(JsonNode reviewRequests, NodeId pullRequestId) {
        return connections.forwards(reviewRequests, "more-review-requests", pullRequestId, RequestNode.class).stream()
                .anyMatch(RequestNode::isForCopilot);
    }

    private static Review review(ReviewNode node) {
        return new Review(
                node.id(),
                node.url(),
                node.commit() == null ? null : node.commit().oid(),
                requireNonNull(node.submittedAt()),
                node.copilotCodeReviewEffort(),
                ReviewBodies.read(Prose.storable(node.body())));
    }

    private static ReviewThread thread(ThreadNode node, List<CommentNode> comments, Set<NodeId> byWriters) {
        return new ReviewThread(
                node.id(),
                node.isResolved(),
                node.isOutdated(),
                node.path(),
                line(node),
                anchor(node, comments.get(0)),
                comments.stream().map(comment -> comment(comment, byWriters)).toList());
    }

    /** GitHub gives a comment on a whole file the line 1. */
    private static @Nullable Integer line(ThreadNode node) {
        if (node.subjectType().equals("FILE")) {
            return null;
        }
        return node.line() != null ? node.line() : node.originalLine();
    }

    private static ReviewThread.@Nullable Anchor anchor(ThreadNode node, CommentNode opening) {
        boolean onNewLines = node.subjectType().equals("LINE")
                && node.diffSide().equals("RIGHT")
                && !"LEFT".equals(node.startDiffSide());
        if (!onNewLines
                || node.isOutdated()
                || node.line() == null
                || node.originalLine() == null
                || opening.originalCommit() == null) {
            return null;
        }
        return new ReviewThread.Anchor(
                new ReviewThread.Lines(requireNonNullElse(node.startLine(), node.line()), node.line()),
                opening.originalCommit().oid(),
                new ReviewThread.Lines(
                        requireNonNullElse(node.originalStartLine(), node.originalLine()), node.originalLine()));
    }

    private static Comment comment(CommentNode node, Set<NodeId> byWriters) {
        NodeId reviewId = node.pullRequestReview() == null
                ? null
                : node.pullRequestReview().id();
        String login = node.author() == null
                ? "A deleted account"
                : requireNonNull(node.author().login());
        return new Comment(
                node.url(),
                speaker(node),
                node.byCopilot() ? Comment.COPILOTS_NAME : login,
                byWriters.contains(reviewId),
                Prose.storable(node.body()),
                endOf(node.diffHunk()),
                reviewId);
    }

    /** A hunk ends at the commented line, and can start a whole file above it. */
    private static String endOf(String hunk) {
        List<String> lines = Prose.storable(hunk)
                .lines()
                .filter(line -> !line.startsWith("@@"))
                .toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - CODE_LINES))
                .map(line -> Prose.clip(line, 300))
                .collect(joining("\n"));
    }

    private static Speaker speaker(CommentNode node) {
        if (node.viewerDidAuthor()) {
            return Markers.reply(node.body()).isPresent() ? Speaker.REVIEWLOOP : Speaker.TOKEN_OWNER;
        }
        return node.byCopilot() ? Speaker.COPILOT : Speaker.OTHER;
    }

    private static Optional<Snapshot.StatusComment> statusComment(List<IssueCommentNode> comments) {
        return comments.stream()
                .filter(IssueCommentNode::viewerDidAuthor)
                .flatMap(comment -> Markers.statusDigest(comment.body())
                        .map(digest -> new Snapshot.StatusComment(
                                comment.id(), comment.url(), digest, Markers.answers(comment.body())))
                        .stream())
                // There is a second one where a new credential may not edit the first.
                .reduce((earlier, later) -> later);
    }
}
