package io.reviewloop.text;

import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import io.reviewloop.model.Prose;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Our commits' messages in their plain form, which {@link CommitStyle} fits to a repository. */
public final class CommitMessage {
    /** Every commit of ours has a line that starts like this. */
    public static final String CHANGE_TRAILER = "ReviewLoop-Change: ";

    private static final String CO_AUTHOR = "Co-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>\n";
    private static final int WIDTH = 72;
    /** At the start of a line, "Release-As:" or "BREAKING CHANGE" would be an order to a release tool. */
    private static final Pattern LINE_BREAK = Pattern.compile("(?i) (?![^ ]+:|[*|]|BREAKING)");

    private static final Pattern TRAILERS = Pattern.compile(
            "(?m)^\\s*ReviewLoop-Round: (\\d{1,6})\\R\\s*ReviewLoop-Change: (\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})$");

    private CommitMessage() {}

    /** For a round's fixes. The subject of a single fix says what it fixes. */
    public static String of(int round, UUID key, Map<Finding, FixResult> fixes) {
        List<String> subjects = fixes.entrySet().stream()
                .map(fix -> FixSubject.of(fix.getKey().remark(), fix.getValue().summary()))
                .toList();
        return of(
                round,
                key,
                subjects.size() == 1 ? subjects.get(0) : "Address review round " + round,
                fixes.entrySet().stream()
                        .map(fix -> Prose.clip(fix.getKey().remark().location(), 200) + ": "
                                + Prose.clip(fix.getValue().summary(), 200))
                        .toList());
    }

    /** The summary and the items may hold outside text. */
    public static String of(int round, UUID key, String summary, List<String> items) {
        String text = Templates.render(
                "commit.txt",
                Map.of(
                        "summary", Inert.commitLine(summary, WIDTH),
                        "items",
                                items.stream()
                                        .map(item -> wrap(Inert.commitLine(item, 500)))
                                        .toList()));
        return "%s\n\n%sReviewLoop-Round: %d\n%s\n"
                .formatted(text, isRevert(summary) ? "" : CO_AUTHOR, round, trailer(key));
    }

    /** What finds the commit again when the answer to a push was lost, even after a rebase. */
    public static String trailer(UUID key) {
        return CHANGE_TRAILER + key;
    }

    static boolean isRevert(String summary) {
        return summary.startsWith("Revert ");
    }

    /** Commit linters limit the length of the body's lines too. */
    private static String wrap(String item) {
        String indent = "  ";
        List<String> lines = new ArrayList<>();
        for (String word : LINE_BREAK.split(item, -1)) {
            int last = lines.size() - 1;
            if (last >= 0 && (indent + lines.get(last) + " " + word).length() <= WIDTH) {
                lines.set(last, lines.get(last) + " " + word);
            } else {
                lines.add(word);
            }
        }
        return String.join("\n" + indent, lines);
    }

    /** The change that a commit's message names, and its round. A squash can name several. */
    public static Map<UUID, Integer> changesIn(String message) {
        return TRAILERS.matcher(message)
                .results()
                .collect(Collectors.toMap(
                        match -> UUID.fromString(match.group(2)),
                        match -> Integer.valueOf(match.group(1)),
                        (first, second) -> first));
    }
}
