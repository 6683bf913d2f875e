package io.reviewloop.text;

import com.samskivert.mustache.MustacheException;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Prose;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Puts a plain message's subject into the form that a repository expects.
 *
 * @param template the operator's; without one, the repository's habit decides
 */
public record CommitStyle(@Nullable String template) {
    private static final List<String> NAMES = List.of("summary", "lowerSummary", "type", "ticket", "round", "number");

    private static final Pattern DOCUMENT = Pattern.compile(
            "(?i)docs?/.*|.*\\.(md|mdx|markdown|rst|adoc)|(.*/)?(README|CHANGELOG|CONTRIBUTING)(\\.txt)?");
    private static final Pattern TEST = Pattern.compile(
            "(.*/)?(tests?|__tests__|testdata)/.*|(.*/)?test_[^/]*\\.py|.*(_test|_spec|\\.test|\\.spec)\\.\\w+");

    /** What the commit is part of, and what it changes. */
    public record Occasion(int number, int round, List<FileStat> files, Habit habit) {}

    public String apply(String message, Occasion occasion) {
        String summary = message.lines().findFirst().orElseThrow();
        String type = typeOf(summary, occasion.files());
        String subject = template == null
                ? occasion.habit().subject(type, summary)
                : render(
                        template,
                        Map.of(
                                "summary", summary,
                                "lowerSummary", FixSubject.lowerCased(summary),
                                "type", type,
                                "ticket", occasion.habit().ticket().orElse(""),
                                "round", occasion.round(),
                                "number", occasion.number()));
        return subject + message.substring(summary.length());
    }

    /** What is wrong with the template, as the rest of a sentence about it. */
    public Optional<String> fault() {
        if (template == null) {
            return Optional.empty();
        }
        String remedy = "Write one line of Mustache, such as \"{{type}}: {{lowerSummary}}\", with these names: %s."
                .formatted(String.join(", ", NAMES));
        if (Prose.INVISIBLE.matcher(template).find()) {
            return Optional.of("has a line break or an invisible character. " + remedy);
        }
        Map<String, String> values = new HashMap<>();
        NAMES.forEach(name -> values.put(name, "x"));
        try {
            // A section shows its faults only when it is entered, and a pull request need not have a ticket.
            for (String ticket : List.of("x", "")) {
                values.put("ticket", ticket);
                String subject = render(template, values);
                if (subject.isEmpty()) {
                    return Optional.of("can come out empty. " + remedy);
                }
                if (subject.contains("{") || subject.contains("}")) {
                    return Optional.of("has a brace that is not part of a {{name}}. " + remedy);
                }
            }
            return Optional.empty();
        } catch (MustacheException | UnsupportedOperationException e) {
            return Optional.of(
                    "cannot be filled in. %s %s".formatted(Prose.sentence(String.valueOf(e.getMessage())), remedy));
        }
    }

    private static String render(String template, Map<String, ?> values) {
        return Prose.oneLine(Templates.renderSource(template, values));
    }

    private static String typeOf(String summary, List<FileStat> files) {
        if (CommitMessage.isRevert(summary)) {
            return "revert";
        }
        if (allAre(DOCUMENT, files)) {
            return "docs";
        }
        return allAre(TEST, files) ? "test" : "fix";
    }

    private static boolean allAre(Pattern kind, List<FileStat> files) {
        return !files.isEmpty() && files.stream().map(FileStat::path).allMatch(kind.asMatchPredicate());
    }
}
