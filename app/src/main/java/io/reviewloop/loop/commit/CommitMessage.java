package io.reviewloop.loop.commit;

import io.reviewloop.platform.messages.MarkdownSanitizer;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingFixResult;
import io.reviewloop.review.Reviewer;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Builds our commit messages in a plain form, which {@link CommitStyle} then adapts to a repository. */
public final class CommitMessage {
    /** Every commit of ours has a line that starts like this. */
    public static final String CHANGE_TRAILER = "ReviewLoop-Change: ";

    private static final int WIDTH = 72;
    /** Never breaks before "Release-As:" or "BREAKING CHANGE", which release tools act on at a line's start. */
    private static final Pattern LINE_BREAK = Pattern.compile("(?i) (?![^ ]+:|[*|]|BREAKING)");

    private static final Pattern TRAILERS = Pattern.compile(
            "(?m)^\\s*ReviewLoop-Round: (\\d{1,6})\\R\\s*ReviewLoop-Change: (\\p{XDigit}{8}(?:-\\p{XDigit}{4}){3}-\\p{XDigit}{12})$");

    private CommitMessage() {}

    /** If a round has only one fix, the subject describes it. */
    public static String of(List<Reviewer> credited, int round, UUID key, Map<Finding, FindingFixResult> fixes) {
        List<String> subjects = new ArrayList<>();
        List<String> items = new ArrayList<>();
        fixes.forEach((finding, fix) -> {
            subjects.add(FixCommitSubject.of(finding.remark(), fix.summary()));
            items.add(TextFormat.truncate(finding.remark().location(), 200) + ": "
                    + TextFormat.truncate(fix.summary(), 200));
        });
        return of(
                credited, round, key, subjects.size() == 1 ? subjects.get(0) : "Address review round " + round, items);
    }

    /** The summary and the items may hold untrusted text. */
    public static String of(List<Reviewer> credited, int round, UUID key, String summary, List<String> items) {
        List<String> lines = items.stream()
                .map(item -> wrap(MarkdownSanitizer.commitLine(item, 500)))
                .toList();
        String text = TemplateRenderer.render(
                "commit.txt", Map.of("summary", MarkdownSanitizer.commitLine(summary, WIDTH), "items", lines));
        String coAuthor = credited.stream()
                .map(reviewer -> "Co-authored-by: " + reviewer.coAuthor() + "\n")
                .collect(Collectors.joining());
        return "%s\n\n%sReviewLoop-Round: %d\n%s\n".formatted(text, coAuthor, round, trailer(key));
    }

    /** The trailer identifies the commit when the response to a push was lost, even after a rebase. */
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

    /** Returns the key and round of each change that a message names. A squashed commit can name several. */
    public static Map<UUID, Integer> changesIn(String message) {
        return TRAILERS.matcher(message)
                .results()
                .collect(Collectors.toMap(
                        match -> UUID.fromString(match.group(2)),
                        match -> Integer.valueOf(match.group(1)),
                        (first, second) -> first));
    }
}
