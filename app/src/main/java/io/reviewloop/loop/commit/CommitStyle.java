package io.reviewloop.loop.commit;

import com.samskivert.mustache.MustacheException;
import io.reviewloop.platform.messages.TemplateRenderer;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.FileStat;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Formats a commit's subject with the operator's template or, without one, by the repository's conventions. */
public record CommitStyle(@Nullable String template) {
    private static final List<String> TEMPLATE_VARIABLES =
            List.of("summary", "lowerSummary", "type", "ticket", "round", "number");

    private static final Pattern DOCUMENT = Pattern.compile(
            "(?i)docs?/.*|.*\\.(md|mdx|markdown|rst|adoc)|(.*/)?(README|CHANGELOG|CONTRIBUTING)(\\.txt)?");
    private static final Pattern TEST = Pattern.compile(
            "(.*/)?(tests?|__tests__|testdata)/.*|(.*/)?test_[^/]*\\.py|.*(_test|_spec|\\.test|\\.spec)\\.\\w+");

    public record CommitDetails(int number, int round, List<FileStat> files, CommitConventions conventions) {}

    public String apply(String message, CommitDetails details) {
        String summary = message.lines().findFirst().orElseThrow();
        String type = typeOf(summary, details.files());
        String subject = template == null
                ? details.conventions().subject(type, summary)
                : render(
                        template,
                        Map.of(
                                "summary", summary,
                                "lowerSummary", FixCommitSubject.lowerCased(summary),
                                "type", type,
                                "ticket", details.conventions().ticket().orElse(""),
                                "round", details.round(),
                                "number", details.number()));
        return subject + message.substring(summary.length());
    }

    /** Returns what is wrong with the template, as the end of a sentence that starts with the setting's name. */
    public Optional<String> findTemplateError() {
        if (template == null) {
            return Optional.empty();
        }
        String remedy = "Write one line of Mustache, such as \"{{type}}: {{lowerSummary}}\", with these names: %s."
                .formatted(String.join(", ", TEMPLATE_VARIABLES));
        if (TextFormat.INVISIBLE.matcher(template).find()) {
            return Optional.of("has a line break or an invisible character. " + remedy);
        }
        Map<String, String> values = new HashMap<>();
        TEMPLATE_VARIABLES.forEach(name -> values.put(name, "x"));
        try {
            // Errors in a section appear only when it is rendered, so both cases of the ticket are tried.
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
            return Optional.of("cannot be filled in. %s %s"
                    .formatted(TextFormat.asSentence(String.valueOf(e.getMessage())), remedy));
        }
    }

    private static String render(String template, Map<String, ?> values) {
        return TextFormat.oneLine(TemplateRenderer.renderSource(template, values));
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
