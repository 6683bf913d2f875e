package io.reviewloop.github.client;

import static io.reviewloop.platform.messages.TextFormat.replaceNul;
import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.BotPosts;
import io.reviewloop.github.BotSignals;
import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.Snapshot;
import io.reviewloop.github.auth.OwnCommentDetector;
import io.reviewloop.github.client.GitHubJson.Actor;
import io.reviewloop.github.client.GitHubJson.IssueCommentNode;
import io.reviewloop.github.client.GitHubJson.ReviewNode;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.BotActivity;
import io.reviewloop.review.ReviewerRoles;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** Reads what review bots other than Copilot have written. Only the actor's type and login decide whose it is. */
record BotActivityReader(GitHubGraphQlApi api) {
    private static final String BOT_SUFFIX = "[bot]";

    BotPosts postsIn(List<ReviewNode> reviews, List<IssueCommentNode> conversation) {
        return new BotPosts(
                reviews.stream()
                        .filter(review -> !review.isBy(api.reviewer()) && review.submittedAt() != null)
                        .flatMap(review -> Actor.bot(review.author()).map(login -> posted(login, review)).stream())
                        .toList(),
                // Anyone with write access can edit a bot's comment, which is then no longer the bot's word.
                conversation.stream()
                        .filter(comment -> StatusCommentReader.otherEditor(comment) == null)
                        .flatMap(comment -> Actor.bot(comment.author()).map(login -> posted(login, comment)).stream())
                        .toList(),
                conversation.stream()
                        .filter(IssueCommentNode::viewerDidAuthor)
                        .flatMap(comment -> CommentMarkers.requestIn(comment.body(), comment.creationTime()).stream())
                        .toList());
    }

    private static BotPosts.PostedReview posted(String login, ReviewNode review) {
        return new BotPosts.PostedReview(
                login,
                review.id(),
                review.url(),
                review.commit() == null ? null : review.commit().oid(),
                review.submissionTime(),
                replaceNul(review.body()));
    }

    private static BotPosts.Comment posted(String login, IssueCommentNode comment) {
        Instant updatedAt = requireNonNullElse(comment.updatedAt(), comment.creationTime());
        return new BotPosts.Comment(
                login,
                new BotActivity.Comment(comment.url(), comment.creationTime(), updatedAt, replaceNul(comment.body())));
    }

    BotSignals readSignals(Snapshot snapshot, ReviewerRoles roles) {
        List<NodeId> ids = snapshot.checkRuns().stream()
                .filter(run -> roles.ownsCheck(run.name()))
                .map(run -> run.check().id())
                .limit(GitHubGraphQlApi.MAX_PAGE_SIZE)
                .toList();
        // A check that has just been replaced is no evidence, and no failure either.
        JsonNode data = api.send(
                        "bot-activity", Map.of("id", snapshot.pullRequest().id(), "checks", ids))
                .dataIgnoring(error -> error.isHidden() && error.isInItemOf("nodes"));

        Map<String, List<BotActivity.Check>> checks = new HashMap<>();
        for (JsonNode node : data.path("nodes")) {
            String owner = node.at("/checkSuite/app/slug")
                    .stringValueOpt()
                    .orElseGet(() -> botLogin(OwnCommentDetector.loginOf(node.path("creator"))));
            checks.computeIfAbsent(owner, any -> new ArrayList<>())
                    .add(check(node, snapshot.pullRequest().url()));
        }
        checks.values().forEach(list -> list.sort(Comparator.comparing(BotActivity.Check::at)));

        Map<String, List<BotActivity.Reaction>> reactions = new HashMap<>();
        for (JsonNode node : data.path("node").findParents("content")) {
            reactions
                    .computeIfAbsent(botLogin(node.at("/user/login").stringValue("")), any -> new ArrayList<>())
                    .add(new BotActivity.Reaction(node.path("content").asString(), timeOf(node, "createdAt")));
        }
        reactions.values().forEach(list -> list.sort(Comparator.comparing(BotActivity.Reaction::at)));
        return new BotSignals(checks, reactions);
    }

    /** Empty for a person, whose login cannot have the suffix. */
    private static String botLogin(String login) {
        return login.endsWith(BOT_SUFFIX) ? login.substring(0, login.length() - BOT_SUFFIX.length()) : "";
    }

    /** A status links to a page that its creator chose, so the pull request's own page stands in for it. */
    private static BotActivity.Check check(JsonNode node, String pullRequestUrl) {
        boolean isStatus = node.has("context");
        return new BotActivity.Check(
                replaceNul(node.path(isStatus ? "context" : "name").stringValue("")),
                isStatus
                        ? Set.of("PENDING", "EXPECTED")
                                .contains(node.path("state").stringValue(""))
                        : !node.path("status").stringValue("").equals("COMPLETED"),
                replaceNul(Stream.of("title", "summary", "text", "description")
                        .flatMap(field -> node.path(field).stringValueOpt().stream())
                        .collect(Collectors.joining("\n"))),
                node.path("url").stringValue(pullRequestUrl),
                timeOf(node, "completedAt", "startedAt", "createdAt"));
    }

    /** A queued check has no time at all. */
    private static Instant timeOf(JsonNode node, String... fields) {
        return Stream.of(fields)
                .flatMap(field -> node.path(field).stringValueOpt().stream())
                .findFirst()
                .map(Instant::parse)
                .orElse(Instant.EPOCH);
    }
}
