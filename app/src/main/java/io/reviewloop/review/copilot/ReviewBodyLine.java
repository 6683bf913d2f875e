package io.reviewloop.review.copilot;

import io.reviewloop.review.FencedCode;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/**
 * One line of a review's body. {@code plain} omits Copilot's own HTML. In a fenced block of {@code code}, any phrase
 * may be a quotation. {@code title} is the text of a heading, or of a collapsed section's summary.
 */
record ReviewBodyLine(String text, String plain, boolean code, Optional<String> title) {
    static final Pattern INLINE_CODE = Pattern.compile("`[^`]*+`");
    private static final Pattern TAG = Pattern.compile("</?(?:details|summary|strong|picture|source|img)\\b[^<>]*>");
    private static final Pattern TITLE_MARKUP = Pattern.compile("</?(?:b|i|em|span|h[1-6])\\b[^<>]*>|\\*\\*");
    private static final Pattern HEADING = Pattern.compile("#{1,6} ");
    private static final int MAX_SUMMARY_LINES = 5;
    private static final Pattern LIST_ITEM = Pattern.compile("(?:[-*+]|\\d{1,3}[.)]) +");

    static List<ReviewBodyLine> split(String body) {
        List<String> texts = body.replaceAll("[\\u200B\\uFEFF]", "").lines().toList();
        BitSet code = FencedCode.inClosedBlocks(texts);
        List<ReviewBodyLine> lines = new ArrayList<>();
        int start = 0;
        while (start < texts.size()) {
            int end = code.get(start) ? start + 1 : endOfLine(texts, start);
            String text = String.join(" ", texts.subList(start, end));
            String plain = plain(text);
            lines.add(new ReviewBodyLine(
                    text, plain, code.get(start), code.get(start) ? Optional.empty() : titleIn(text, plain)));
            start = end;
        }
        return lines;
    }

    /** A summary that is spread over a few lines counts as one line, so that its title can be read. */
    private static int endOfLine(List<String> texts, int start) {
        if (!opensSummary(texts.get(start))) {
            return start + 1;
        }
        return IntStream.range(start, Math.min(texts.size(), start + MAX_SUMMARY_LINES))
                        .takeWhile(i -> i == start || !opensSummary(texts.get(i)))
                        .filter(i -> texts.get(i).contains("</summary>"))
                        .findFirst()
                        .orElse(start)
                + 1;
    }

    private static boolean opensSummary(String text) {
        String start = text.stripLeading();
        return start.startsWith("<summary") || (start.startsWith("<details") && start.contains("<summary"));
    }

    private static String plain(String text) {
        return TAG.matcher(text).replaceAll("").replace('\u00A0', ' ').strip();
    }

    boolean startsWith(String prefix) {
        return !code && text.stripLeading().startsWith(prefix);
    }

    private static Optional<String> titleIn(String text, String plain) {
        if (!opensSummary(text) && !HEADING.matcher(plain).lookingAt()) {
            return Optional.empty();
        }
        return Optional.of(TITLE_MARKUP
                .matcher(plain.replaceFirst("^#+ +", ""))
                .replaceAll("")
                .strip());
    }

    /** The plain text without inline code, where any phrase may be a quotation. */
    String withoutInlineCode() {
        return INLINE_CODE.matcher(plain).replaceAll("");
    }

    boolean isListItem() {
        return !code && LIST_ITEM.matcher(plain).lookingAt();
    }

    String content() {
        return isListItem() ? LIST_ITEM.matcher(plain).replaceFirst("") : plain;
    }

    boolean isSummary() {
        return !code && opensSummary(text);
    }
}
