package io.reviewloop.worker.model;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.git.FileTreeWalker;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.function.Predicate;

/**
 * The tools that list, search and read files.
 *
 * @param isGuarded whether the guard would deny or hold reading the file at this path
 */
record FileReadTools(WorktreeFiles files, Predicate<String> isGuarded) {
    static final int MAX_OUTPUT_LENGTH = 24_000;
    private static final int MAX_LINE_LENGTH = 2_000;
    private static final int MAX_MATCH_LENGTH = 300;
    private static final Duration SEARCH_TIME_LIMIT = Duration.ofSeconds(20);

    /** Collects lines up to the limit on a tool's output. */
    private static final class Output {
        private final StringBuilder text = new StringBuilder();

        /** Returns false if the line does not fit. */
        boolean add(String line) {
            boolean fits = text.length() + line.length() < MAX_OUTPUT_LENGTH;
            if (fits) {
                text.append(line).append('\n');
            }
            return fits;
        }

        String endWith(String note) {
            return text + note;
        }

        String orElse(String whenEmpty) {
            return text.isEmpty() ? whenEmpty : text.toString();
        }
    }

    /** A line number below 1 stands for the start or the end of the file. */
    String view(String path, int startLine, int endLine) throws ToolException, IOException {
        List<String> lines = files.readLines(files.resolve(path));
        int last = endLine < 1 ? lines.size() : Math.min(endLine, lines.size());
        var output = new Output();
        for (int number = Math.max(1, startLine); number <= last; number++) {
            if (!output.add(number + "\t" + TextFormat.truncate(lines.get(number - 1), MAX_LINE_LENGTH))) {
                return output.endWith(
                        "(The file has %d lines. Go on with start_line %d.)".formatted(lines.size(), number));
            }
        }
        return output.orElse(
                "(There is nothing in this range. The file has %s.)".formatted(TextFormat.count(lines.size(), "line")));
    }

    String glob(String path, String pattern) throws ToolException, IOException {
        List<Path> found = find(files.resolve(path), pattern);
        var output = new Output();
        for (Path file : found) {
            if (!output.add(files.nameOf(file) + (Files.isSymbolicLink(file) ? " (a link)" : ""))) {
                return output.endWith("(%d files match. Narrow the path or the pattern.)".formatted(found.size()));
            }
        }
        return output.orElse("(No file matches.)");
    }

    String grep(String regex, String path, String glob) throws ToolException, IOException {
        SearchPattern pattern = SearchPattern.ofRegex(regex, SEARCH_TIME_LIMIT);
        Path start = files.resolve(path);
        var output = new Output();
        for (Path file : find(start, glob)) {
            // The guard was asked only about the path that the call names, and not about the files below it.
            List<String> lines = file.equals(start) ? files.readLines(file) : searchableLines(file);
            for (int index = 0; index < lines.size(); index++) {
                if (pattern.isFoundIn(lines.get(index))
                        && !output.add("%s:%d:%s"
                                .formatted(
                                        files.nameOf(file),
                                        index + 1,
                                        TextFormat.truncate(lines.get(index), MAX_MATCH_LENGTH)))) {
                    return output.endWith("(More lines match. Narrow the search.)");
                }
            }
        }
        return output.orElse(
                "(No line matches. Links, and files that are binary, very large or guarded, are not searched.)");
    }

    private List<String> searchableLines(Path file) throws IOException {
        try {
            return isGuarded.test(files.nameOf(file)) ? List.of() : files.readLines(file);
        } catch (ToolException notText) {
            return List.of();
        }
    }

    /**
     * Finds files and links, and follows no link. The glob may start at the top of the worktree or at {@code start}.
     */
    private List<Path> find(Path start, String glob) throws ToolException {
        if (!Files.exists(start)) {
            throw new ToolException("There is no file or folder %s.".formatted(files.nameOf(start)));
        }
        List<Path> all = new ArrayList<>();
        FileTreeWalker.forEachEntry(start, folder -> !files.isInGitFolder(folder), (entry, attributes) -> {
            if (!attributes.isDirectory() && !files.isInGitFolder(entry)) {
                all.add(entry);
            }
        });
        Collections.sort(all);
        SearchPattern pattern = SearchPattern.ofGlob(glob, SEARCH_TIME_LIMIT);
        var fromStart = new WorktreeFiles(start);
        List<Path> matching = new ArrayList<>();
        for (Path file : all) {
            if (pattern.isFoundIn(files.nameOf(file)) || pattern.isFoundIn(fromStart.nameOf(file))) {
                matching.add(file);
            }
        }
        return matching;
    }
}
