package io.reviewloop.worker.cli;

import static java.util.Objects.requireNonNull;

import io.reviewloop.worker.Worker.TaskFailedException;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Moves and deletes the files that a fixer's answer lists. With only the {@code create} and {@code edit} tools, the
 * fixer cannot move or delete files or create a folder. The diff check treats the result like any other edit.
 */
final class FileMoveApplier {
    private FileMoveApplier() {}

    static void apply(JsonNode answer, Path worktree) throws TaskFailedException {
        try {
            Path root = worktree.toRealPath();
            // Delete first, so that a move can replace a deleted file. A model with apply_patch may already have
            // deleted the file.
            for (JsonNode path : arrayMember(answer, "deletions")) {
                Files.deleteIfExists(file(root, path));
            }
            for (JsonNode move : arrayMember(answer, "moves")) {
                Path from = file(root, move.path("from"));
                Path to = file(root, move.path("to"));
                Files.createDirectories(to.getParent());
                Files.move(from, to);
            }
        } catch (IOException | InvalidPathException e) {
            throw new TaskFailedException(
                    "A move or deletion in the worker's answer cannot be made: its file is missing, or its target is taken.");
        }
    }

    /**
     * Returns the moves and deletions as patch headers, which the guard can inspect. Returns empty if there are none.
     */
    static Optional<String> asPatch(JsonNode answer) throws TaskFailedException {
        Stream<String> deletions =
                arrayMember(answer, "deletions").valueStream().map(path -> "*** Delete File: " + path.stringValue(""));
        Stream<String> moves = arrayMember(answer, "moves")
                .valueStream()
                .flatMap(move -> Stream.of(
                        "*** Update File: " + move.path("from").stringValue(""),
                        "*** Move to: " + move.path("to").stringValue("")));
        return Stream.concat(deletions, moves).reduce((patch, line) -> patch + "\n" + line);
    }

    private static JsonNode arrayMember(JsonNode answer, String name) throws TaskFailedException {
        if (answer.hasNonNull(name) && !answer.path(name).isArray()) {
            throw new TaskFailedException("In the worker's answer, `%s` is not a list.".formatted(name));
        }
        return answer.path(name);
    }

    /**
     * Resolves the path of a regular file in the worktree. Rejects a path that leaves the worktree, or passes through a
     * symbolic link or {@code .git}.
     */
    private static Path file(Path root, JsonNode given) throws TaskFailedException {
        Path file = root.resolve(given.stringValue("")).normalize();
        boolean plain = file.startsWith(root) && !Files.isDirectory(file);
        for (Path part = file; plain && !root.equals(part); part = requireNonNull(part.getParent())) {
            plain = !Files.isSymbolicLink(part)
                    && !String.valueOf(part.getFileName()).equalsIgnoreCase(".git");
        }
        if (!plain) {
            throw new TaskFailedException(
                    "A move or deletion in the worker's answer names something other than a plain file in the working folder.");
        }
        return file;
    }
}
