package io.reviewloop.review.profile;

import static java.util.stream.Collectors.joining;

import io.reviewloop.review.FencedCode;
import java.util.BitSet;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.IntStream;

/** Prepares a bot's Markdown for the patterns of a profile. */
final class BotText {
    private static final Pattern LAYOUT_TAG = Pattern.compile(
            "(`[^`\\n]*+`)|</?(?:details|summary|blockquote|dl|dd|br|h6|strong|em|sub|picture|source|img)\\b[^<>]{0,500}+>");

    private BotText() {}

    /** The lines that can hold a marker: those outside fenced code, without blank lines and trailing spaces. */
    static String outsideCode(String markdown) {
        List<String> lines = markdown.lines().toList();
        BitSet code = FencedCode.inAllBlocks(lines);
        return IntStream.range(0, lines.size())
                .filter(index -> !code.get(index) && !lines.get(index).isBlank())
                .mapToObj(index -> lines.get(index).stripTrailing() + "\n")
                .collect(joining());
    }

    /** Removes the HTML with which bots lay out their text, and keeps inline code as it is. */
    static String withoutLayout(String text) {
        return LAYOUT_TAG.matcher(text).replaceAll("$1");
    }
}
