package io.reviewloop.workspace.suggestion;

import io.reviewloop.github.ReviewThread;
import io.reviewloop.github.ReviewThread.Lines;
import io.reviewloop.platform.Lists;
import io.reviewloop.workspace.git.Worktree;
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

/** A suggestion block, placed on the lines that it was written for. {@code before} holds the whole file's lines. */
public record Suggestion(String path, Lines lines, List<String> before, List<String> replacement) {
    private static final Parser MARKDOWN =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();
    private static final Pattern OPENING_FENCE = Pattern.compile("(?:```|~~~) *suggestion\\b");
    private static final long LARGEST_FILE = 4 * 1024 * 1024;

    public sealed interface Placement {
        record Fits(Suggestion suggestion) implements Placement {}

        /** The reason is a sentence for the person who takes the finding over. */
        record Rejected(String reason) implements Placement {}
    }

    /** Whether the comment has something that is meant as a suggestion, usable or not. */
    public static boolean isOfferedIn(String comment) {
        return OPENING_FENCE.matcher(comment).find();
    }

    /** Empty for several blocks, which are alternatives, and for a single blank line, which is ambiguous. */
    public static Optional<List<String>> blockIn(String comment) {
        List<FencedCodeBlock> blocks = new ArrayList<>();
        for (var node = MARKDOWN.parse(comment).getFirstChild(); node != null; node = node.getNext()) {
            if (node instanceof FencedCodeBlock block && "suggestion".equals(block.getInfo())) {
                blocks.add(block);
            }
        }
        String content = blocks.size() == 1 && isComplete(blocks.get(0), comment)
                ? blocks.get(0).getLiteral()
                : "\n";
        return content.equals("\n")
                ? Optional.empty()
                : Optional.of(content.lines().toList());
    }

    /**
     * Whether the block ends where its author intended. Markdown ends a block at the first bare fence, even one meant
     * as content. The intended closing fence then follows, and opens a block with no language.
     */
    private static boolean isComplete(FencedCodeBlock block, String comment) {
        if (block.getClosingFenceLength() == null) {
            return false;
        }
        String ownFence = block.getFenceCharacter().repeat(block.getOpeningFenceLength());
        int lastLine = Lists.last(block.getSourceSpans()).orElseThrow().getLineIndex();
        String open = "";
        for (String line : comment.lines().skip(lastLine + 1L).toList()) {
            Matcher fence = DelimiterCounter.FENCE.matcher(line);
            if (!fence.matches()) {
                continue;
            }
            boolean bare = fence.group(2).isBlank();
            if (open.isEmpty()) {
                if ((bare && fence.group(1).startsWith(ownFence)) || isOfferedIn(line)) {
                    return false;
                }
                open = fence.group(1);
            } else if (bare && fence.group(1).startsWith(open)) {
                open = "";
            }
        }
        return true;
    }

    /** Places a suggestion if its lines are unchanged and it fits. A comment on no lines of the head has no anchor. */
    public static Placement place(
            String comment, String path, ReviewThread.@Nullable Anchor anchor, Worktree worktree) {
        List<String> replacement = blockIn(comment).orElse(null);
        if (replacement == null) {
            String unclear = "The comment does not hold exactly one suggestion with a clear start, content and end.";
            return new Placement.Rejected(isOfferedIn(comment) ? unclear : "The comment has no suggestion.");
        }
        if (anchor == null) {
            return new Placement.Rejected(
                    "The suggestion is on deleted lines or on a whole file, or no longer fits the lines that it was written for.");
        }
        TextFile currentFile = read(path, worktree).orElse(null);
        if (currentFile == null) {
            return new Placement.Rejected("The suggestion's file is gone, or is not a UTF-8 text file of up to 4 MiB.");
        }
        Optional<List<String>> commented = worktree.mirror()
                .fetchAndRead(anchor.originalCommit(), path)
                .flatMap(TextFile::of)
                .flatMap(original -> original.slice(anchor.originalLines()));
        if (commented.isEmpty() || !commented.equals(currentFile.slice(anchor.lines()))) {
            return new Placement.Rejected("The suggestion no longer fits the lines that it was written for.");
        }
        if (commented.get().equals(replacement)) {
            return new Placement.Rejected("The suggestion changes nothing.");
        }
        var suggestion = new Suggestion(path, anchor.lines(), currentFile.lines(), replacement);
        return SuggestionValidator.problem(suggestion)
                .<Placement>map(what ->
                        new Placement.Rejected("The suggestion was not applied, because it %s.".formatted(what)))
                .orElse(new Placement.Fits(suggestion));
    }

    private static Optional<TextFile> read(String path, Worktree worktree) {
        try {
            return worktree.read(path, LARGEST_FILE).flatMap(TextFile::of);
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

    /** Applies suggestions that do not overlap from the bottom up, so that no edit moves the lines of the next. */
    public static void applyAll(Collection<Suggestion> suggestions, Worktree worktree) {
        try {
            for (Suggestion suggestion : suggestions.stream()
                    .sorted(Comparator.comparingInt(each -> -each.lines().first()))
                    .toList()) {
                Path file = worktree.file(suggestion.path()).orElseThrow();
                TextFile text = TextFile.of(Files.readAllBytes(file)).orElseThrow();
                Files.write(file, text.replace(suggestion.lines(), suggestion.replacement()));
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
