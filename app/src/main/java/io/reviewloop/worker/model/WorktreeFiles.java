package io.reviewloop.worker.model;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.LinkOption.NOFOLLOW_LINKS;
import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import java.util.regex.Pattern;
import java.util.stream.StreamSupport;

/**
 * Resolves the paths that the model names, and reads its files. No path leads out of the worktree or into {@code .git}.
 * A path cannot change between the check and its use, because builds run in other checkouts.
 *
 * @param root the worktree's real path
 */
record WorktreeFiles(Path root) {
    static final int MAX_FILE_BYTES = 4 * 1024 * 1024;

    /** Windows ignores trailing dots and spaces in a name. */
    private static final Pattern GIT_FOLDER = Pattern.compile("(?i)\\.git[. ]*");

    /** Returns the real path, with every link followed. The file need not exist. */
    Path resolve(String given) throws ToolException, IOException {
        return followLinks(parse(given), given);
    }

    /** Like {@link #resolve}, but a link at the end of the path is not followed. */
    Path resolveEntry(String given) throws ToolException, IOException {
        Path path = parse(given);
        return path.equals(root)
                ? root
                : followLinks(requireNonNull(path.getParent()), given).resolve(path.getFileName());
    }

    /** Rejects each form that the guard could read as another file than the one that is used here. */
    private Path parse(String given) throws ToolException {
        Path path;
        try {
            path = Path.of(given);
        } catch (InvalidPathException e) {
            throw new ToolException("This path is not valid on the service's machine.");
        }
        if (given.chars().anyMatch(Character::isISOControl)) {
            throw new ToolException("A path may not hold control characters.");
        }
        if (path.getRoot() != null || path.startsWith("~") || hasName(path, ".."::equals)) {
            throw new ToolException(
                    "Give the path from the top of the working folder, without a leading /, ~ or any \"..\".");
        }
        return requireAllowed(root.resolve(path).normalize(), given);
    }

    private Path followLinks(Path path, String given) throws ToolException, IOException {
        Path existing = path;
        while (!Files.exists(existing, NOFOLLOW_LINKS)) {
            existing = requireNonNull(existing.getParent());
        }
        // A broken link gets the same answer as one that leads outside, so that no answer shows what exists there.
        if (!Files.exists(existing)) {
            throw outside(given);
        }
        return requireAllowed(existing.toRealPath().resolve(existing.relativize(path)), given);
    }

    private Path requireAllowed(Path path, String given) throws ToolException {
        if (!path.startsWith(root)) {
            throw outside(given);
        }
        if (isInGitFolder(path)) {
            throw new ToolException("No tool may use .git.");
        }
        return path;
    }

    private static ToolException outside(String given) {
        return new ToolException(
                "%s goes through a link that is broken or leaves the working folder.".formatted(given));
    }

    boolean isInGitFolder(Path path) {
        return hasName(root.relativize(path), GIT_FOLDER.asMatchPredicate());
    }

    private static boolean hasName(Path path, Predicate<String> matches) {
        return StreamSupport.stream(path.spliterator(), false)
                .map(Path::toString)
                .anyMatch(matches);
    }

    /** Returns the path as the model sees it. */
    String nameOf(Path path) {
        return root.relativize(path).toString().replace(File.separatorChar, '/');
    }

    /** Returns the bytes of a file that is neither binary nor too large. */
    byte[] readText(Path file) throws ToolException, IOException {
        requireFile(file);
        if (Files.size(file) > MAX_FILE_BYTES) {
            throw new ToolException("%s is larger than %d MiB.".formatted(nameOf(file), MAX_FILE_BYTES >> 20));
        }
        byte[] bytes = Files.readAllBytes(file);
        for (byte each : bytes) {
            if (each == 0) {
                throw new ToolException("%s is a binary file.".formatted(nameOf(file)));
            }
        }
        return bytes;
    }

    /** Splits at line feeds only, as git does, so that the line numbers are those of the review. */
    List<String> readLines(Path file) throws ToolException, IOException {
        String text = new String(readText(file), UTF_8).replaceFirst("^\uFEFF", "");
        List<String> lines = List.of(text.split("\r?\n", -1));
        return lines.get(lines.size() - 1).isEmpty() ? lines.subList(0, lines.size() - 1) : lines;
    }

    void requireFile(Path file) throws ToolException {
        if (Files.isDirectory(file, NOFOLLOW_LINKS)) {
            throw new ToolException("This is a folder. Name one file, or list the folder with glob.");
        }
        if (!Files.isRegularFile(file, NOFOLLOW_LINKS)) {
            throw new ToolException("There is no regular file %s.".formatted(nameOf(file)));
        }
    }
}
