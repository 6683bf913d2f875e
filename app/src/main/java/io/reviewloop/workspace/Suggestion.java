package io.reviewloop.workspace;

import io.reviewloop.model.ReviewThread;
import io.reviewloop.model.ReviewThread.Lines;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.parser.Parser;

/**
 * A comment's suggestion block, placed on the lines that it was written for.
 *
 * @param before the whole file's lines, without their ends
 */
public record Suggestion(String path, Lines lines, List<String> before, List<String> replacement) {
    private static final Parser MARKDOWN = Parser.builder().build();
    private static final long LARGEST_FILE = 4 * 1024 * 1024;

    /** The lines of a comment's one block. Several blocks are alternatives, and a lone blank line is ambiguous. */
    public static Optional<List<String>> blockIn(String comment) {
        List<String> blocks = new ArrayList<>();
        for (var node = MARKDOWN.parse(comment).getFirstChild(); node != null; node = node.getNext()) {
            if (node instanceof FencedCodeBlock block
                    && "suggestion".equals(block.getInfo())
                    && block.getClosingFenceLength() != null) {
                blocks.add(block.getLiteral());
            }
        }
        return blocks.size() == 1 && !blocks.get(0).equals("\n")
                ? Optional.of(blocks.get(0).lines().toList())
                : Optional.empty();
    }

    /** Empty unless the lines in the worktree are still those that were commented on, and the block changes them. */
    public static Optional<Suggestion> place(
            List<String> replacement, String path, ReviewThread.Anchor anchor, Worktree worktree) {
        try {
            Path file = worktree.file(path).orElse(null);
            if (file == null || Files.size(file) > LARGEST_FILE) {
                return Optional.empty();
            }
            TextFile now = TextFile.of(Files.readAllBytes(file)).orElse(null);
            Optional<List<String>> then = worktree.mirror()
                    .readOld(anchor.originalCommit(), path)
                    .flatMap(TextFile::of)
                    .flatMap(original -> original.slice(anchor.originalLines()));
            if (now == null
                    || then.isEmpty()
                    || !then.equals(now.slice(anchor.lines()))
                    || then.get().equals(replacement)) {
                return Optional.empty();
            }
            return Optional.of(new Suggestion(path, anchor.lines(), now.lines(), replacement));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    public List<String> replaced() {
        return before.subList(lines.first() - 1, lines.last());
    }

    public boolean overlaps(Suggestion other) {
        return path.equals(other.path) && lines.first() <= other.lines.last() && other.lines.first() <= lines.last();
    }

    /** Works from the bottom up, so that no edit moves the lines of the next. None of them may overlap. */
    public static void applyAll(Collection<Suggestion> suggestions, Worktree worktree) {
        try {
            for (Suggestion suggestion : suggestions.stream()
                    .sorted(Comparator.comparingInt(each -> -each.lines().first()))
                    .toList()) {
                Path file = worktree.file(suggestion.path()).orElseThrow();
                Files.write(
                        file,
                        TextFile.of(Files.readAllBytes(file))
                                .orElseThrow()
                                .replace(suggestion.lines(), suggestion.replacement()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
