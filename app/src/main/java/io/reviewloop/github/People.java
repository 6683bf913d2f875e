package io.reviewloop.github;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.Command;
import io.reviewloop.model.Markers;
import io.reviewloop.model.NodeId;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Snapshot;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Reads what people say outside the findings: their verdicts on the pull request, and their commands. */
final class People {
    private People() {}

    /** A later comment leaves a verdict standing. A later verdict, or a dismissal, ends it. */
    static List<Snapshot.Opinion> opinions(List<Wire.ReviewNode> reviews) {
        Map<String, Snapshot.Opinion> latest = new LinkedHashMap<>();
        for (Wire.ReviewNode review : reviews) {
            if (review.byCopilot() || review.author() == null) {
                continue;
            }
            String login = requireNonNull(review.author().login());
            if (review.state().equals("DISMISSED")) {
                latest.remove(login);
            } else if (Set.of("APPROVED", "CHANGES_REQUESTED").contains(review.state())) {
                latest.put(
                        login,
                        new Snapshot.Opinion(
                                review.id(),
                                review.url(),
                                login,
                                review.state().equals("APPROVED"),
                                Prose.storable(review.body())));
            }
        }
        return List.copyOf(latest.values());
    }

    static List<Command> commandsInConversation(List<Wire.IssueCommentNode> comments) {

        return comments.stream()
                .flatMap(comment -> command(comment, null, false).stream())
                .toList();
    }

    static Set<NodeId> refusedCommands(List<Wire.IssueCommentNode> comments) {
        return comments.stream()
                .filter(Wire.IssueCommentNode::viewerDidAuthor)
                .flatMap(comment -> Markers.refusedCommand(comment.body()).stream())
                .collect(Collectors.toSet());
    }

    static List<Command> commandsInThread(NodeId thread, List<Wire.CommentNode> comments) {
        int lastReply = IntStream.range(0, comments.size())
                .filter(index -> comments.get(index).viewerDidAuthor()
                        && Markers.reply(comments.get(index).body()).isPresent())
                .max()
                .orElse(-1);
        return IntStream.range(0, comments.size())
                .boxed()
                .flatMap(index -> command(comments.get(index), thread, index < lastReply).stream())
                .toList();
    }

    private static Optional<Command> command(Wire.Said comment, @Nullable NodeId thread, boolean answered) {
        return Wire.Actor.person(comment.author())
                .flatMap(author -> Command.in(Prose.storable(comment.body()))
                        .map(words -> new Command(
                                comment.id(),
                                comment.url(),
                                author,
                                comment.createdAt(),
                                words.verb(),
                                words.text(),
                                thread,
                                answered)));
    }
}
