package io.reviewloop.github.client;

import static java.util.Objects.requireNonNull;

import io.reviewloop.github.CommentMarkers;
import io.reviewloop.github.SlashCommand;
import io.reviewloop.github.Snapshot.ReviewerVerdict;
import io.reviewloop.github.client.GitHubJson.Actor;
import io.reviewloop.github.client.GitHubJson.CommentNode;
import io.reviewloop.github.client.GitHubJson.IssueCommentNode;
import io.reviewloop.github.client.GitHubJson.ReviewNode;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Reviewer;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** Reads what people say apart from findings: their approvals and change requests, and their slash commands. */
final class VerdictAndCommandReader {
    private VerdictAndCommandReader() {}

    /** A later verdict or a dismissal ends a person's approval or change request, but a later comment does not. */
    static List<ReviewerVerdict> verdicts(List<ReviewNode> reviews, Reviewer reviewer) {
        Map<String, ReviewerVerdict> latest = new LinkedHashMap<>();
        for (ReviewNode review : reviews) {
            if (review.isBy(reviewer) || review.author() == null) {
                continue;
            }
            String login = requireNonNull(review.author().login());
            boolean approves = review.state().equals("APPROVED");
            if (review.state().equals("DISMISSED")) {
                latest.remove(login);
            } else if (approves || review.state().equals("CHANGES_REQUESTED")) {
                String body = TextFormat.replaceNul(review.body());
                boolean byBot = review.author().isBot();
                latest.put(login, new ReviewerVerdict(review.id(), review.url(), login, approves, body, byBot));
            }
        }
        return List.copyOf(latest.values());
    }

    static List<SlashCommand> commandsInConversation(List<IssueCommentNode> comments) {

        return comments.stream()
                .flatMap(comment -> command(comment, null, false).stream())
                .toList();
    }

    static Set<NodeId> rejectedCommandIds(List<IssueCommentNode> comments) {
        return comments.stream()
                .filter(IssueCommentNode::viewerDidAuthor)
                .flatMap(comment -> CommentMarkers.refusedCommand(comment.body()).stream())
                .collect(Collectors.toSet());
    }

    static List<SlashCommand> commandsInThread(NodeId thread, List<CommentNode> comments) {
        List<SlashCommand> commands = new ArrayList<>();
        boolean answered = false;
        for (int index = comments.size() - 1; index >= 0; index--) {
            CommentNode comment = comments.get(index);
            command(comment.asIssueComment(), thread, answered).ifPresent(command -> commands.add(0, command));
            answered |= comment.isOurReply();
        }
        return commands;
    }

    private static Optional<SlashCommand> command(IssueCommentNode comment, @Nullable NodeId thread, boolean answered) {
        Optional<SlashCommand.Parsed> parsed = SlashCommand.parse(TextFormat.replaceNul(comment.body()));
        return Actor.person(comment.author())
                .flatMap(author -> parsed.map(each -> new SlashCommand(
                        comment.id(),
                        comment.url(),
                        author,
                        comment.creationTime(),
                        each.verb(),
                        each.text(),
                        thread,
                        answered)));
    }
}
