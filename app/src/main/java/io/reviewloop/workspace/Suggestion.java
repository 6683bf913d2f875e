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
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;
import org.jspecify.annotations.Nullable;

/**
 * A comment's suggestion block, placed on the lines that it was written for.
 *
 * @param before the whole file's lines, without their ends
 */
public record Suggestion(String path, Lines lines, List<String> before, List<String> replacement) {
    private static final Parser MARKDOWN =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    private static final Pattern OPENING_FENCE = Pattern.compile("(?:```|~~~) *suggestion\\b");
    private static final long LARGEST_FILE = 4 * 1024 * 1024;

    /** What became of a comment's suggestion. */
    public sealed interface Placement {
        record Fits(Suggestion suggestion) implements Placement {}

        /** The reason is a sentence for the person who takes the finding over. */
        record Refused(String reason) implements Placement {}
    }

    /** Whether the comment has something that is meant as a suggestion, usable or not. */
    public static boolean isOfferedIn(String comment) {
        return OPENING_FENCE.matcher(comment).find();
    }

    /** The lines of a comment's one block. Several blocks are alternatives, and a lone blank line is ambiguous. */
    public static Optional<List<String>> blockIn(String comment) {
        List<FencedCodeBlock> blocks = new ArrayList<>();
        for (var node = MARKDOWN.parse(comment).getFirstChild(); node != null; node = node.getNext()) {
            if (node instanceof FencedCodeBlock block && "suggestion".equals(block.getInfo())) {
                blocks.add(block);
            }
        }
        return blocks.size() == 1
                        && isWhole(blocks.get(0), comment)
                        && !blocks.get(0).getLiteral().equals("\n")
                ? Optional.of(blocks.get(0).getLiteral().lines().toList())
                : Optional.empty();
    }

    /**
     * Markdown ends a block at the first bare fence, even if that was meant as part of its content. The fence that was
     * meant to end it then follows, and opens a block with no language.
     */
    private static boolean isWhole(FencedCodeBlock block, String comment) {
        if (block.getClosingFenceLength() == null) {
            return false;
        }
        String own = block.getFenceCharacter().repeat(block.getOpeningFenceLength());
        int lastLine =
                block.getSourceSpans().get(block.getSourceSpans().size() - 1).getLineIndex();
        String open = "";
        for (String line : comment.lines().skip(lastLine + 1L).toList()) {
            Matcher fence = Delimiters.FENCE.matcher(line);
            if (!fence.matches()) {
                continue;
            }
            boolean bare = fence.group(2).isBlank();
            if (open.isEmpty()) {
                if ((bare && fence.group(1).startsWith(own)) || isOfferedIn(line)) {
                    return false;
                }
                open = fence.group(1);
            } else if (bare && fence.group(1).startsWith(open)) {
                open = "";
            }
        }
        return true;
    }

    /**
     * Places the comment's block if the lines in the worktree are still those that were commented on, and it agrees with
     * the lines around them.
     *
     * @param anchor null for a comment that is on no lines of the head
     */
    public static Placement place(
            String comment, String path, ReviewThread.@Nullable Anchor anchor, Worktree worktree) {
        List<String> replacement = blockIn(comment).orElse(null);
        if (replacement == null) {
            return new Placement.Refused(
                    isOfferedIn(comment)
                            ? "The comment does not hold exactly one suggestion with a clear start, content and end."
                            : "The comment has no suggestion.");
        }
        if (anchor == null) {
            return new Placement.Refused(
                    "The suggestion is on deleted lines or on a whole file, or no longer fits the lines that it was written for.");
        }
        TextFile now = read(path, worktree).orElse(null);
        if (now == null) {
            return new Placement.Refused("The suggestion's file is gone, or is not a UTF-8 text file of up to 4 MiB.");
        }
        Optional<List<String>> then = worktree.mirror()
                .readOld(anchor.originalCommit(), path)
                .flatMap(TextFile::of)
                .flatMap(original -> original.slice(anchor.originalLines()));
        if (then.isEmpty() || !then.equals(now.slice(anchor.lines()))) {
            return new Placement.Refused("The suggestion no longer fits the lines that it was written for.");
        }
        if (then.get().equals(replacement)) {
            return new Placement.Refused("The suggestion changes nothing.");
        }
        var suggestion = new Suggestion(path, anchor.lines(), now.lines(), replacement);
        return SuggestionFit.objection(suggestion)
                .<Placement>map(
                        what -> new Placement.Refused("The suggestion was not applied, because it %s.".formatted(what)))
                .orElse(new Placement.Fits(suggestion));
    }

    private static Optional<TextFile> read(String path, Worktree worktree) {
        try {
            Path file = worktree.file(path).orElse(null);
            return file == null || Files.size(file) > LARGEST_FILE
                    ? Optional.empty()
                    : TextFile.of(Files.readAllBytes(file));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    List<String> above() {
        return before.subList(0, lines.first() - 1);
    }

    List<String> below() {
        return before.subList(lines.last(), before.size());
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
