package io.reviewloop.review;

import java.util.ArrayDeque;
import java.util.BitSet;
import java.util.Deque;
import java.util.List;
import java.util.function.Predicate;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Node;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** Finds the lines of Markdown that are in fenced code, where any phrase may be a quotation. */
public final class FencedCode {
    private static final Parser MARKDOWN =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();

    private FencedCode() {}

    /** For reading findings: an unclosed fence is malformed, and must not hide the findings after it. */
    public static BitSet inClosedBlocks(List<String> lines) {
        return find(lines, block -> block.getClosingFenceLength() != null);
    }

    /** For reading a state: nothing after an unclosed fence may pass for a marker. */
    public static BitSet inAllBlocks(List<String> lines) {
        return find(lines, block -> true);
    }

    private static BitSet find(List<String> lines, Predicate<FencedCodeBlock> counts) {
        var code = new BitSet();
        if (lines.stream().noneMatch(line -> line.contains("```") || line.contains("~~~"))) {
            return code;
        }
        // This avoids recursion, because a body can nest quotes deeply enough to overflow the stack.
        Deque<Node> todo = new ArrayDeque<>(List.of(MARKDOWN.parse(String.join("\n", lines))));
        while (!todo.isEmpty()) {
            Node node = todo.pop();
            if (node instanceof FencedCodeBlock block && counts.test(block)) {
                block.getSourceSpans().forEach(span -> code.set(span.getLineIndex()));
            }
            for (Node child = node.getFirstChild(); child != null; child = child.getNext()) {
                todo.push(child);
            }
        }
        return code;
    }
}
