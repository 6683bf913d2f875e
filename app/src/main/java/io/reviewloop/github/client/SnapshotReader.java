package io.reviewloop.github.client;

import static io.reviewloop.platform.messages.TextFormat.replaceNul;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;
import static java.util.stream.Collectors.joining;

import io.reviewloop.github.CheckRun;
import io.reviewloop.github.Checks;
import io.reviewloop.github.ListedReviewers;
import io.reviewloop.github.PullRequestTimeline;
import io.reviewloop.github.ReviewComment;
import io.reviewloop.github.ReviewComment.AuthorKind;
import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.ReviewThread.Anchor;
import io.reviewloop.github.ReviewThread.Lines;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.client.GitHubJson.CommentNode;
import io.reviewloop.github.client.GitHubJson.IssueCommentNode;
import io.reviewloop.github.client.GitHubJson.RequestNode;
import io.reviewloop.github.client.GitHubJson.ReviewNode;
import io.reviewloop.github.client.GitHubJson.ThreadNode;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.Severity;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads all of a pull request into a {@link Snapshot}. */
record SnapshotReader(GitHubGraphQlApi api) {
    private static final int CODE_LINES = 6;

    GitHubClient.SnapshotResult take(NodeId id) {
        GraphQlTransport.Response response = api.send("snapshot", Map.of("id", id, "pullRequest", id));
        JsonNode node = GitHubGraphQlApi.requireValueAt(
                response.dataIgnoring(CheckReader::isChecksForbidden), "snapshot", "/node");
        PullRequestSizeLimits.check(node);
        return read(id, node, response.errors().isEmpty());
    }

    private GitHubClient.SnapshotResult read(NodeId id, JsonNode node, boolean withChecks) {
        var pages = new GraphQlPaginator(api, Map.of());
        List<IssueCommentNode> conversation =
                pages.readForwards(node.path("comments"), "more-issue-comments", id, IssueCommentNode.class);
        List<SlashCommand> commands = new ArrayList<>(VerdictAndCommandReader.commandsInConversation(conversation));
        List<ReviewNode> reviews = pages.readBackwards(node.path("reviews"), "more-reviews", id, ReviewNode.class);
        Set<NodeId> reviewIdsByWriters = reviews.stream()
                .filter(review -> review.authorCanPushToRepository()
                        && GitHubJson.Actor.person(review.author()).isPresent())
                .map(ReviewNode::id)
                .collect(Collectors.toSet());
        boolean ownDraft = reviews.stream().anyMatch(review -> review.draft() && review.viewerDidAuthor());

        Map<String, Severity> severities = new HashMap<>();
        reviews.stream()
                .filter(review -> review.isBy(api.reviewer()))
                .forEach(review -> severities.putAll(
                        ReviewReportCache.read(api.reviewer(), review.body()).threadSeverities()));

        List<IssueCommentNode> allComments = new ArrayList<>(conversation);
        Map<NodeId, ReviewThread> threads = new LinkedHashMap<>();
        for (JsonNode json : pages.readForwards(node.path("reviewThreads"), "more-threads", id, JsonNode.class)) {
            ThreadNode thread = GitHubJson.read(json, ThreadNode.class);
            List<CommentNode> comments =
                    pages.readForwards(json.path("comments"), "more-thread-comments", thread.id(), CommentNode.class);
            ownDraft |= comments.stream().anyMatch(comment -> comment.draft() && comment.viewerDidAuthor());
            List<CommentNode> visible =
                    comments.stream().filter(comment -> !comment.draft()).toList();
            visible.forEach(comment -> allComments.add(comment.asIssueComment()));
            if (!visible.isEmpty()) {
                threads.put(thread.id(), thread(thread, visible, reviewIdsByWriters, severities));
                commands.addAll(VerdictAndCommandReader.commandsInThread(thread.id(), visible));
            }
        }
        CheckReader.Rollup rollup = withChecks ? new CheckReader(api).readHeadChecks(node) : CheckReader.Rollup.EMPTY;
        List<CheckRun> runs = rollup.runs();
        Optional<String> baseTip = node.at("/baseRef/target/oid").stringValueOpt();
        var snapshot = new Snapshot(
                GitHubJson.pullRequest(node),
                baseTip.map(CommitId::new).orElse(null),
                api.reviewer(),
                requestedBots(node.path("reviewRequests"), id),
                reviews.stream()
                        .filter(review -> review.isBy(api.reviewer()) && review.submittedAt() != null)
                        .map(this::review)
                        .toList(),
                Collections.unmodifiableMap(threads),
                StatusCommentReader.find(conversation).orElse(null),
                ownDraft,
                VerdictAndCommandReader.verdicts(reviews, api.reviewer()),
                commands,
                VerdictAndCommandReader.rejectedCommandIds(conversation),
                withChecks ? Checks.of(runs) : Checks.UNKNOWN,
                runs,
                rollup.ownStatus(),
                Checks.UNKNOWN,
                new PullRequestTimeline(lastEvent(node, "lastForcePush"), lastEvent(node, "lastBaseChange")),
                new BotActivityReader(api).postsIn(reviews, conversation),
                ListedReviewers.COPILOT_ALONE);
        return new GitHubClient.SnapshotResult(
                snapshot,
                PullRequestFingerprint.of(node),
                ActivityDigest.of(snapshot.head(), allComments, reviews),
                PullRequestSizeLimits.snapshotCost(node));
    }

    private static @Nullable Instant lastEvent(JsonNode pullRequest, String alias) {
        JsonNode time = pullRequest.path(alias).at("/nodes/0/createdAt");
        return time.stringValueOpt().map(Instant::parse).orElse(null);
    }

    Set<String> requestedBots(JsonNode reviewRequests, NodeId pullRequestId) {
        return new GraphQlPaginator(api, Map.of())
                .readForwards(reviewRequests, "more-review-requests", pullRequestId, RequestNode.class).stream()
                        .flatMap(request -> GitHubJson.Actor.bot(request.requestedReviewer()).stream())
                        .collect(Collectors.toSet());
    }

    private Review review(ReviewNode node) {
        CommitId commit = node.commit() == null ? null : node.commit().oid();
        ReviewReport report =
                ReviewReportCache.read(api.reviewer(), node.body()).report();
        return new Review(node.id(), node.url(), commit, node.submissionTime(), node.effort(), report);
    }

    private ReviewThread thread(
            ThreadNode node,
            List<CommentNode> comments,
            Set<NodeId> reviewIdsByWriters,
            Map<String, Severity> severities) {
        // Replies repeat the hunk of the thread's first comment.
        String code = lastLinesOfHunk(comments.get(0).diffHunk());
        List<ReviewComment> read = comments.stream()
                .map(comment -> comment(comment, code, reviewIdsByWriters, severities))
                .toList();
        Anchor anchor = anchor(node, comments.get(0));
        return new ReviewThread(node.id(), node.isResolved(), node.isOutdated(), node.path(), line(node), anchor, read);
    }

    /** GitHub reports line 1 for a comment on a whole file. */
    private static @Nullable Integer line(ThreadNode node) {
        if (node.subjectType().equals("FILE")) {
            return null;
        }
        return node.line() != null ? node.line() : node.originalLine();
    }

    private static @Nullable Anchor anchor(ThreadNode node, CommentNode opening) {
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
        return new Anchor(
                new Lines(requireNonNullElse(node.startLine(), node.line()), node.line()),
                opening.originalCommit().oid(),
                new Lines(requireNonNullElse(node.originalStartLine(), node.originalLine()), node.originalLine()));
    }

    private ReviewComment comment(
            CommentNode node, String code, Set<NodeId> reviewIdsByWriters, Map<String, Severity> severities) {
        NodeId reviewId = node.pullRequestReview() == null
                ? null
                : node.pullRequestReview().id();
        String login = node.author() == null
                ? "A deleted account"
                : requireNonNull(node.author().login());
        String author = node.isBy(api.reviewer()) ? api.reviewer().name() : login;
        boolean byWriter = reviewIdsByWriters.contains(reviewId);
        String body = replaceNul(node.body());
        String urlFragment = node.url().substring(node.url().indexOf('#') + 1);
        Severity severity =
                Optional.ofNullable(node.severity()).flatMap(Severity::parse).orElse(severities.get(urlFragment));
        return new ReviewComment(node.url(), authorKind(node), author, byWriter, body, code, reviewId, severity);
    }

    /** A diff hunk ends at the commented line but can start at the top of the file, so keep only its last lines. */
    static String lastLinesOfHunk(String hunk) {
        // Cut from the end first, so that a long hunk is not split into lines at every snapshot.
        int before = hunk.endsWith("\n") ? hunk.length() - 1 : hunk.length();
        for (int count = 0; count < CODE_LINES; count++) {
            before = hunk.lastIndexOf('\n', before - 1);
        }
        // A lone carriage return ends a line too, so there may still be too many.
        List<String> lines = replaceNul(hunk.substring(before + 1))
                .lines()
                .filter(line -> !line.startsWith("@@"))
                .toList();
        return lines.stream()
                .skip(Math.max(0, lines.size() - CODE_LINES))
                .map(line -> TextFormat.truncate(line, 300))
                .collect(joining("\n"));
    }

    private AuthorKind authorKind(CommentNode node) {
        if (node.viewerDidAuthor()) {
            return node.isOurReply() ? AuthorKind.REVIEWLOOP : AuthorKind.TOKEN_OWNER;
        }
        if (node.isBy(api.reviewer())) {
            return AuthorKind.REVIEWER;
        }
        return GitHubJson.Actor.bot(node.author()).isPresent() ? AuthorKind.BOT : AuthorKind.OTHER;
    }
}
