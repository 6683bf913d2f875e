package io.reviewloop.guard.policy;

import static java.util.Objects.requireNonNull;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** The machine on which a tool call is made. This is the only part of the guard that reads the file system. */
public record ToolCallEnvironment(Path workspace, Path home, Function<Path, Optional<String>> branchIn) {
    private static final int MAX_LINKS = 40;

    /** Returns empty if the text is not a valid path. */
    Optional<Path> resolve(Path folder, String rawPath) {
        String path = rawPath.equals("~") || rawPath.startsWith("~/") ? home + rawPath.substring(1) : rawPath;
        try {
            return Optional.of(folder.resolve(path));
        } catch (InvalidPathException e) {
            // Without a locale, Java cannot represent non-ASCII file names. Replace those characters, because the
            // folder still shows where the file is.
            String plain = path.replaceAll("[^\\w /.~-]", "_");
            return plain.equals(path) ? Optional.empty() : resolve(folder, plain);
        }
    }

    /** Formats a path in the way that {@code ToolCall} expects. */
    String toPolicyPath(Path path) {
        for (Path root : List.of(workspace, resolveLinks(workspace))) {
            if (path.startsWith(root)) {
                return withForwardSlashes(root.relativize(path));
            }
        }
        for (Path root : List.of(home, resolveLinks(home))) {
            if (path.startsWith(root)) {
                return "~/" + withForwardSlashes(root.relativize(path));
            }
        }
        return withForwardSlashes(path).replaceFirst("^/?", "/");
    }

    private static String withForwardSlashes(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }

    /** Resolves every symbolic link in the path, even if the file does not exist yet. */
    static Path resolveLinks(Path path) {
        Path followed = path;
        for (int links = 0; links < MAX_LINKS; links++) {
            Optional<Path> next = followFirstLink(followed);
            if (next.isEmpty()) {
                break;
            }
            followed = next.get();
        }
        return followed.normalize();
    }

    private static Optional<Path> followFirstLink(Path path) {
        Path walked = requireNonNull(path.toAbsolutePath().getRoot());
        for (int index = 0; index < path.getNameCount(); index++) {
            Path step = walked.resolve(path.getName(index)).normalize();
            // Skip /dev: /dev/stdout links to this process's own output, which says nothing about the caller's.
            if (!step.startsWith("/dev") && Files.isSymbolicLink(step)) {
                try {
                    Path target = walked.resolve(Files.readSymbolicLink(step));
                    int end = path.getNameCount();
                    return Optional.of(index + 1 == end ? target : target.resolve(path.subpath(index + 1, end)));
                } catch (IOException gone) {
                    return Optional.empty();
                }
            }
            walked = step;
        }
        return Optional.empty();
    }
}
