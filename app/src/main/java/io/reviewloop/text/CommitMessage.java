package io.reviewloop.text;

import io.reviewloop.model.Finding;
import io.reviewloop.model.FixResult;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** The message of a round's commit. */
public final class CommitMessage {
    public static final String CHANGE_TRAILER = "ReviewLoop-Change: ";
    private static final String CO_AUTHOR = "Co-authored-by: Copilot <175728472+Copilot@users.noreply.github.com>";

    private CommitMessage() {}

    public static String of(int round, UUID key, Map<Finding, FixResult> fixes) {
        List<Map<String, String>> findings = fixes.entrySet().stream()
                .map(fix -> Map.of(
                        "location",
                        Inert.commitLine(fix.getKey().remark().location(), 200),
                        "summary",
                        Inert.commitLine(fix.getValue().summary(), 200)))
                .toList();
        return "%s\n\n%s\nReviewLoop-Round: %d\n%s\n"
                .formatted(
                        Templates.render("commit.txt", Map.of("round", round, "findings", findings)),
                        CO_AUTHOR,
                        round,
                        trailer(key));
    }

    /** What finds the commit again when the answer to a push was lost, even after a rebase. */
    public static String trailer(UUID key) {
        return "ReviewLoop-Change: " + key;
    }

    /** The change that a commit's message names, and its round. A squash can name several. */
    public static Map<UUID, Integer> changesIn(String message) {
        return Pattern.compile(
                        "(?m)^\\s*ReviewLoop-Round: (\\d{1,6})\\R\\s*ReviewLoop-Change: (\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})$")
                .matcher(message)
                .results()
                .collect(Collectors.toMap(
                        match -> UUID.fromString(match.group(2)),
                        match -> Integer.valueOf(match.group(1)),
                        (first, second) -> first));
    }
}
