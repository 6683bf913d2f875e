package io.reviewloop.github.client;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewer;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what people say apart from findings: their approvals and change requests, and their slash commands. */
final class VerdictAndCommandReader {
    private VerdictAndCommandReader() {}

    /**
     * Returns each person's current approval or change request. A later verdict or a dismissal ends it, but a later
     * comment does not.
     */
    static List<Snapshot.ReviewerVerdict> verdicts(List<GitHubJson.ReviewNode> reviews, Reviewer reviewer) {
        Map<String, Snapshot.ReviewerVerdict> latest = new LinkedHashMap<>();
        for (GitHubJson.ReviewNode review : reviews) {
            if (review.isBy(reviewer) || review.author() == null) {
                continue;
            }
            String login = requireNonNull(review.author().login());
            if (review.state().equals("DISMISSED")) {
                latest.remove(login);
            } else if (Set.of("APPROVED", "CHANGES_REQUESTED").contains(review.state())) {
                latest.put(
                        login,
                        new Snapshot.ReviewerVerdict(
                                review.id(),
                                review.url(),
                                login,
                                review.state().equals("APPROVED"),
                                TextFormat.replaceNul(review.body()),
                                review.author().isBot()));
            }
        }
        return List.copyOf(latest.values());
    }

    static List<SlashCommand> commandsInConversation(List<GitHubJson.IssueCommentNode> comments) {

        return comments.stream()
                .flatMap(comment -> command(comment, null, false).stream())
                .toList();
    }

    static Set<NodeId> rejectedCommandIds(List<GitHubJson.IssueCommentNode> comments) {
        return comments.stream()
                .filter(GitHubJson.IssueCommentNode::viewerDidAuthor)
                .flatMap(comment -> CommentMarkers.refusedCommand(comment.body()).stream())
                .collect(Collectors.toSet());
    }

    static List<SlashCommand> commandsInThread(NodeId thread, List<GitHubJson.CommentNode> comments) {
        int lastReply = IntStream.range(0, comments.size())
                .filter(index -> comments.get(index).viewerDidAuthor()
                        && CommentMarkers.reply(comments.get(index).body()).isPresent())
                .max()
                .orElse(-1);
        return IntStream.range(0, comments.size())
                .boxed()
                .flatMap(index -> command(comments.get(index), thread, index < lastReply).stream())
                .toList();
    }

    private static Optional<SlashCommand> command(
            GitHubJson.CommentFields comment, @Nullable NodeId thread, boolean answered) {
        return GitHubJson.Actor.person(comment.author())
                .flatMap(author -> SlashCommand.parse(TextFormat.replaceNul(comment.body()))
                        .map(parsed -> new SlashCommand(
                                comment.id(),
                                comment.url(),
                                author,
                                comment.createdAt(),
                                parsed.verb(),
                                parsed.text(),
                                thread,
                                answered)));
    }
}
