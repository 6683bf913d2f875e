package io.reviewloop.guard;

import static java.util.Objects.requireNonNull;

import io.reviewloop.model.ToolCall;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/**
 * The machine on which a call is made. This is the one part of the guard that looks at files.
 *
 * @param branchIn the branch that is checked out in a folder
 */
public record Site(Path workspace, Path home, Function<Path, Optional<String>> branchIn) {
    private static final int MOST_LINKS = 40;

    /** Empty for what no file can be called. */
    Optional<Path> resolve(Path folder, String written) {
        String path = written.equals("~") || written.startsWith("~/") ? home + written.substring(1) : written;
        try {
            return Optional.of(folder.resolve(path));
        } catch (InvalidPathException e) {
            // With no locale Java cannot name a file beyond ASCII, but the folder that it is in still tells.
            String plain = path.replaceAll("[^\\w /.~-]", "_");
            return plain.equals(path) ? Optional.empty() : resolve(folder, plain);
        }
    }

    /** As {@link ToolCall} spells paths. */
    String name(Path path) {
        for (Path root : List.of(workspace, real(workspace))) {
            if (path.startsWith(root)) {
                return slashed(root.relativize(path));
            }
        }
        for (Path root : List.of(home, real(home))) {
            if (path.startsWith(root)) {
                return "~/" + slashed(root.relativize(path));
            }
        }
        return slashed(path).replaceFirst("^/?", "/");
    }

    private static String slashed(Path path) {
        return path.toString().replace(File.separatorChar, '/');
    }

    /** With every link followed, also where the file does not exist yet. */
    static Path real(Path path) {
        Path followed = path;
        for (int links = 0; links < MOST_LINKS; links++) {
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
        for (int at = 0; at < path.getNameCount(); at++) {
            Path step = walked.resolve(path.getName(at)).normalize();
            // /dev/stdout leads to this process's own output, which says nothing of the caller's.
            if (!step.startsWith("/dev") && Files.isSymbolicLink(step)) {
                try {
                    Path target = walked.resolve(Files.readSymbolicLink(step));
                    return Optional.of(
                            at + 1 == path.getNameCount()
                                    ? target
                                    : target.resolve(path.subpath(at + 1, path.getNameCount())));
                } catch (IOException gone) {
                    return Optional.empty();
                }
            }
            walked = step;
        }
        return Optional.empty();
    }
}
