package io.reviewloop.text;

import io.reviewloop.model.Prose;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Makes outside text safe to post: it cannot mention anyone, start the coding agent, forge a marker or add markup. */
public final class Inert {
    private static final String BREAK = "\u200B";
    private static final Pattern MENTION = Pattern.compile("@(?=[\\p{L}\\p{N}])");
    /** Code spans and plain links are kept, since a good reply names code. Group 1 is what has to be escaped. */
    private static final Pattern MARKUP = Pattern.compile(
            "(?<!`)`[^`]+`(?!`)|https?://[\\w./:#?=%-]*[A-Za-z0-9/]"
                    + "|([\\\\`*\\[\\]<~|]|&(?=#?\\w+;)|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[#>+=/-]|(?<=^\\d{1,9})[.)](?= |$))");

    private static final Pattern CLOSES_ISSUE =
            Pattern.compile("(?i)\\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?)(?=:?\\s+(?:\\S*#|GH-|https?://))");

    private Inert() {}

    /** One line of Markdown, from {@code max} characters of the text at most. */
    public static String text(String text, int max) {
        return MARKUP.matcher(defuse(Prose.clip(Prose.oneLine(text), max)))
                .replaceAll(match ->
                        Matcher.quoteReplacement(match.group(1) == null ? match.group() : escape(match.group())));
    }

    private static String escape(String character) {
        return character.equals("<") ? "&lt;" : "\\" + character;
    }

    public static String code(String text) {
        return "`" + defuse(Prose.clip(Prose.oneLine(text), 200)).replace('`', '\'') + "`";
    }

    /** A fenced block that nothing inside can close. */
    public static String block(String text) {
        return block("text", text);
    }

    static String block(String language, String text) {
        return fenced(language, defuse(text.strip()) + "\n");
    }

    /**
     * A block that GitHub applies byte for byte, so it cannot be defused. A mention in it notifies nobody. Empty for lines
     * that the coding agent or our own markers could be read from.
     */
    static Optional<String> suggestion(String lines) {
        return Pattern.compile("(?i)@copilot|<!-- reviewloop").matcher(lines).find()
                ? Optional.empty()
                : Optional.of(fenced("suggestion", lines));
    }

    private static String fenced(String language, String lines) {
        int longestRun = Pattern.compile("`+")
                .matcher(lines)
                .results()
                .mapToInt(run -> run.group().length())
                .max()
                .orElse(0);
        String fence = "`".repeat(Math.max(3, longestRun + 1));
        return fence + language + "\n" + lines + fence;
    }

    /** Markdown for the pull request's description, where GitHub also obeys "fixes #1". What {@code before} had already stays. */
    public static String description(String text, String before) {
        return Pattern.compile("(?i)@[\\p{L}\\p{N}][\\w/-]*|<!--.{0,12}|" + CLOSES_ISSUE.pattern() + ":?\\s+\\S+")
                .matcher(text)
                .replaceAll(match -> Matcher.quoteReplacement(
                        before.contains(match.group())
                                ? match.group()
                                : CLOSES_ISSUE.matcher(defuse(match.group())).replaceAll("$1" + BREAK)));
    }

    /** One line for a commit message, where GitHub also obeys "fixes #1" and "[skip ci]". */
    public static String commitLine(String text, int max) {
        String line = defuse(Prose.clip(Prose.oneLine(text), max))
                .replaceAll("(?i)\\[(?=[^]]*\\b(?:ci|actions)\\b)", "[" + BREAK);
        return CLOSES_ISSUE.matcher(line).replaceAll("$1" + BREAK);
    }

    static String defuse(String text) {
        return MENTION.matcher(text).replaceAll("@" + BREAK).replace("<!--", "<" + BREAK + "!--");
    }
}
