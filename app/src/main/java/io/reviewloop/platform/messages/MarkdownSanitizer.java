package io.reviewloop.platform.messages;

import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Makes untrusted text safe to post: it cannot mention anyone, start a bot, or add a marker or markup. */
public final class MarkdownSanitizer {
    private static final String ZERO_WIDTH_SPACE = "\u200B";
    private static final Pattern MENTION = Pattern.compile("@(?=[\\p{L}\\p{N}])");
    /** Code spans and plain links are kept, since a good reply refers to code. Group 1 is what has to be escaped. */
    private static final Pattern MARKUP = Pattern.compile(
            "(?<!`)`[^`]+`(?!`)|https?://[\\w./:#?=%-]*[A-Za-z0-9/]"
                    + "|([\\\\`*\\[\\]<~|]|&(?=#?\\w+;)|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[#>+=/-]|(?<=^\\d{1,9})[.)](?= |$))");

    private static final String CLOSING_WORD = "(close[sd]?|fix(?:e[sd])?|resolve[sd]?)";
    private static final Pattern CLOSES_ISSUE =
            Pattern.compile("(?i)\\b" + CLOSING_WORD + "(?=:?\\s+(?:\\S*#|GH-|https?://))");

    /**
     * Markup that GitHub acts on in a description: a mention, HTML, an image, an entity for "@" or "#", and "fixes #1".
     * Each match ends where a zero-width space disables the markup, and a group captures the remainder.
     */
    private static final Pattern ACTIVE_MARKUP = Pattern.compile(
            "(?i)(?<![a-z0-9])@(?=([\\p{L}\\p{N}][\\w/-]*))|<(?!https?://)(?=([!/a-z][^<>\\r\\n]*))|!(?=(\\[[^)\\r\\n]*))|&(?=(#\\w+|commat;|num;))"
                    + "|\\b" + CLOSING_WORD + "(?=(:?\\s+(?:\\S*#\\d*|GH-\\d*|https?://\\S*\\w)))");

    /** A phrase that starts a bot. Some have no "@", and CodeRabbit obeys one even in a code block. */
    private static final Pattern BOT_TRIGGER = Pattern.compile(
            ReviewerFiles.triggers().stream()
                    .map(phrase ->
                            Stream.of(phrase.split(" ")).map(Pattern::quote).collect(Collectors.joining("[\\h\\v]++")))
                    .collect(Collectors.joining("|")),
            Pattern.CASE_INSENSITIVE);

    /** A trigger, and in a group the next two words, which tell the bot what to do. */
    private static final Pattern BOT_COMMAND = Pattern.compile(
            "(?:" + BOT_TRIGGER.pattern() + ")(?=(\\S{0,40}(?:\\h++\\S{1,40}){0,2}))", Pattern.CASE_INSENSITIVE);

    private MarkdownSanitizer() {}

    /** Returns one line of safe Markdown, made from at most {@code max} characters of the text. */
    public static String text(String text, int max) {
        return MARKUP.matcher(neutralize(TextFormat.truncate(TextFormat.oneLine(text), max)))
                .replaceAll(match ->
                        Matcher.quoteReplacement(match.group(1) == null ? match.group() : escape(match.group())));
    }

    private static String escape(String character) {
        return character.equals("<") ? "&lt;" : "\\" + character;
    }

    public static String code(String text) {
        return "`"
                + neutralize(TextFormat.truncate(TextFormat.oneLine(text), 200)).replace('`', '\'') + "`";
    }

    /** Returns a fenced block that its content cannot close. */
    public static String block(String text) {
        return block("text", text);
    }

    public static String block(String language, String text) {
        return fenced(language, neutralize(text.strip()) + "\n");
    }

    /**
     * Returns a code block that is meant to be applied or copied, and so must stay unchanged. A mention in it notifies
     * nobody. Empty if the lines could start a bot or be read as one of our markers.
     */
    public static Optional<String> verbatim(String language, String lines) {
        return BOT_TRIGGER.matcher(lines).find()
                        || Pattern.compile("(?i)<!-- reviewloop").matcher(lines).find()
                ? Optional.empty()
                : Optional.of(fenced(language, lines));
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

    /** Sanitizes the text that replaces a passage. Markup that the passage already had is kept. */
    public static String replacement(String passage, String replacement) {
        Set<String> kept = activeMarkupIn(passage);
        String inactive = ACTIVE_MARKUP
                .matcher(replacement)
                .replaceAll(match -> kept.contains(fullMatch(match)) ? "$0" : "$0" + ZERO_WIDTH_SPACE);
        return BOT_COMMAND
                .matcher(inactive)
                .replaceAll(match -> kept.contains(fullMatch(match)) ? "$0" : disabled(match));
    }

    /** Whether the edited text has markup that GitHub or a bot would act on, and that the original lacks. */
    public static boolean addsActiveMarkup(String original, String edited) {
        return !activeMarkupIn(original).containsAll(activeMarkupIn(edited));
    }

    private static Set<String> activeMarkupIn(String markdown) {
        return Stream.of(ACTIVE_MARKUP, BOT_COMMAND)
                .flatMap(markup -> markup.matcher(markdown.replace("\r", "")).results())
                .map(MarkdownSanitizer::fullMatch)
                .collect(Collectors.toSet());
    }

    private static String fullMatch(MatchResult markup) {
        return IntStream.rangeClosed(0, markup.groupCount())
                .mapToObj(markup::group)
                .filter(Objects::nonNull)
                .collect(Collectors.joining());
    }

    /** Returns one safe line for a commit message, where GitHub also acts on "fixes #1" and "[skip ci]". */
    public static String commitLine(String text, int max) {
        String line = neutralize(TextFormat.truncate(TextFormat.oneLine(text), max))
                .replaceAll("(?i)\\[(?=[^]]*\\b(?:ci|actions)\\b)", "[" + ZERO_WIDTH_SPACE);
        return CLOSES_ISSUE.matcher(line).replaceAll("$1" + ZERO_WIDTH_SPACE);
    }

    public static String neutralize(String text) {
        return disableBotTriggers(MENTION.matcher(text).replaceAll("@" + ZERO_WIDTH_SPACE))
                .replace("<!--", "<" + ZERO_WIDTH_SPACE + "!--");
    }

    /** Changes nothing else, so it suits a finished comment, where two harmless parts can add up to a trigger. */
    public static String disableBotTriggers(String text) {
        return BOT_TRIGGER.matcher(text).replaceAll(MarkdownSanitizer::disabled);
    }

    private static String disabled(MatchResult trigger) {
        return Matcher.quoteReplacement(
                trigger.group().charAt(0) + ZERO_WIDTH_SPACE + trigger.group().substring(1));
    }
}
