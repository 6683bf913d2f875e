package io.reviewloop.text;

import io.reviewloop.model.Prose;
import io.reviewloop.model.Rewording;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.regex.MatchResult;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Makes outside text safe to post: it cannot mention anyone, start the coding agent, forge a marker or add markup. */
public final class Inert {
    private static final String BREAK = "\u200B";
    private static final Pattern MENTION = Pattern.compile("@(?=[\\p{L}\\p{N}])");
    /** Code spans and plain links are kept, since a good reply names code. Group 1 is what has to be escaped. */
    private static final Pattern MARKUP = Pattern.compile(
            "(?<!`)`[^`]+`(?!`)|https?://[\\w./:#?=%-]*[A-Za-z0-9/]"
                    + "|([\\\\`*\\[\\]<~|]|&(?=#?\\w+;)|(?<![A-Za-z0-9])_|_(?![A-Za-z0-9])|^[#>+=/-]|(?<=^\\d{1,9})[.)](?= |$))");

    private static final String CLOSING_WORD = "(close[sd]?|fix(?:e[sd])?|resolve[sd]?)";
    private static final Pattern CLOSES_ISSUE =
            Pattern.compile("(?i)\\b" + CLOSING_WORD + "(?=:?\\s+(?:\\S*#|GH-|https?://))");

    /**
     * What is more than text in a description: a mention, HTML, an image, an entity for "@" or "#", and "fixes #1". Each
     * match ends where a break disarms it, and a group holds the rest.
     */
    private static final Pattern LIVE = Pattern.compile(
            "(?i)(?<![a-z0-9])@(?=([\\p{L}\\p{N}][\\w/-]*))|<(?!https?://)(?=([!/a-z][^<>\\r\\n]*))|!(?=(\\[[^)\\r\\n]*))|&(?=(#\\w+|commat;|num;))"
                    + "|\\b" + CLOSING_WORD + "(?=(:?\\s+(?:\\S*#\\d*|GH-\\d*|https?://\\S*\\w)))");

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
     * A block of code that is to be applied or copied, and so cannot be defused. A mention in it notifies nobody. Empty for
     * lines that the coding agent or our own markers could be read from.
     */
    static Optional<String> verbatim(String language, String lines) {
        return Pattern.compile("(?i)@copilot|<!-- reviewloop").matcher(lines).find()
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

    /**
     * The correction with nothing in it that GitHub would newly obey. What its passage had already stays. Empty if it would not
     * change the description, or would join the words around it into such a thing, as "#4" does after "Fixes".
     */
    public static Optional<Rewording> rewording(Rewording given, String description) {
        Set<String> kept = liveIn(given.passage());
        var inert = new Rewording(
                given.passage(),
                LIVE.matcher(given.replacement())
                        .replaceAll(match -> kept.contains(whole(match)) ? "$0" : "$0" + BREAK),
                false);
        return inert.applyTo(description)
                .filter(after ->
                        !after.equals(description) && liveIn(description).containsAll(liveIn(after)))
                .map(after -> inert);
    }

    private static Set<String> liveIn(String markdown) {
        return LIVE.matcher(markdown.replace("\r", ""))
                .results()
                .map(Inert::whole)
                .collect(Collectors.toSet());
    }

    private static String whole(MatchResult live) {
        return IntStream.rangeClosed(0, live.groupCount())
                .mapToObj(live::group)
                .filter(Objects::nonNull)
                .collect(Collectors.joining());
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
