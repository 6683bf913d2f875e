package io.reviewloop.review;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/**
 * One line of a review's body.
 *
 * @param plain the line without Copilot's own HTML
 * @param code whether it lies in a fenced code block, where any phrase may be quoted
 */
record Line(String text, String plain, boolean code) {
    private static final Parser MARKDOWN =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    private static final Pattern TAG = Pattern.compile("</?(?:details|summary|strong|picture|source|img)\\b[^<>]*>");
    private static final Pattern HEADING = Pattern.compile("#{1,6} ");
    private static final Pattern LIST_ITEM = Pattern.compile("(?:[-*+]|\\d{1,3}[.)]) +");

    static List<Line> split(String body) {
        List<String> texts = body.replaceAll("[\\u200B\\uFEFF]", "").lines().toList();
        BitSet code = codeLines(texts);
        return IntStream.range(0, texts.size())
                .mapToObj(i -> new Line(texts.get(i), plain(texts.get(i)), code.get(i)))
                .toList();
    }

    private static String plain(String text) {
        return TAG.matcher(text).replaceAll("").replace('\u00A0', ' ').strip();
    }

    private static BitSet codeLines(List<String> texts) {
        var code = new BitSet();
        // No recursion: a body can nest quotes deeper than the stack goes.
        Deque<Node> todo = new ArrayDeque<>(List.of(MARKDOWN.parse(String.join("\n", texts))));
        while (!todo.isEmpty()) {
            Node node = todo.pop();
            if (node instanceof FencedCodeBlock block && block.getClosingFenceLength() != null) {
                // A fence that never closes is damage, and must not hide the findings after it.
                block.getSourceSpans().forEach(span -> code.set(span.getLineIndex()));
            }
            for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
                todo.push(child);
            }
        }
        return code;
    }

    boolean startsWith(String prefix) {
        return !code && text.stripLeading().startsWith(prefix);
    }

    /** The text of a heading or of a collapsed section's summary. */
    Optional<String> title() {
        if (isSummary()) {
            return Optional.of(plain);
        }
        return !code && HEADING.matcher(plain).lookingAt()
                ? Optional.of(plain.replaceFirst("#+ +", ""))
                : Optional.empty();
    }

    boolean isListItem() {
        return !code && LIST_ITEM.matcher(plain).lookingAt();
    }

    /** The plain text without the marker of a list item. */
    String content() {
        return isListItem() ? LIST_ITEM.matcher(plain).replaceFirst("") : plain;
    }

    boolean isSummary() {
        return startsWith("<summary>") || (startsWith("<details") && text.contains("<summary>"));
    }
}
