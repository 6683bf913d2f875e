package io.reviewloop.worker;

import static java.util.Objects.requireNonNull;

import io.reviewloop.worker.Worker.Failure;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.Optional;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/**
 * Moves and deletes the files that a fixer's answer names. With only {@code create} and {@code edit} it can do neither,
 * nor make a folder. The diff check sees the result like any other edit.
 */
final class FileMoves {
    private FileMoves() {}

    static void carryOut(JsonNode answer, Path worktree) throws Failure {
        try {
            Path root = worktree.toRealPath();
            // First, so that a move can take a deleted file's place. A model with apply_patch may have deleted it
            // itself.
            for (JsonNode path : listed(answer, "deletions")) {
                Files.deleteIfExists(file(root, path));
            }
            for (JsonNode move : listed(answer, "moves")) {
                Path from = file(root, move.path("from"));
                Path to = file(root, move.path("to"));
                Files.createDirectories(to.getParent());
                Files.move(from, to);
            }
        } catch (IOException | InvalidPathException e) {
            throw new Failure(
                    "A move or deletion in the worker's answer cannot be made: its file is missing, or its target is taken.");
        }
    }

    /** The same moves and deletions as the headers of a patch, which the guard can read. Empty if there are none. */
    static Optional<String> asPatch(JsonNode answer) throws Failure {
        Stream<String> deletions =
                listed(answer, "deletions").valueStream().map(path -> "*** Delete File: " + path.stringValue(""));
        Stream<String> moves = listed(answer, "moves")
                .valueStream()
                .flatMap(move -> Stream.of(
                        "*** Update File: " + move.path("from").stringValue(""),
                        "*** Move to: " + move.path("to").stringValue("")));
        return Stream.concat(deletions, moves).reduce((patch, line) -> patch + "\n" + line);
    }

    private static JsonNode listed(JsonNode answer, String name) throws Failure {
        if (answer.hasNonNull(name) && !answer.path(name).isArray()) {
            throw new Failure("In the worker's answer, `%s` is not a list.".formatted(name));
        }
        return answer.path(name);
    }

    /** A place for a plain file in the worktree, which is reached through no link and is not git's own. */
    private static Path file(Path root, JsonNode given) throws Failure {
        Path file = root.resolve(given.stringValue("")).normalize();
        boolean plain = file.startsWith(root) && !Files.isDirectory(file);
        for (Path part = file; plain && !root.equals(part); part = requireNonNull(part.getParent())) {
            plain = !Files.isSymbolicLink(part)
                    && !String.valueOf(part.getFileName()).equalsIgnoreCase(".git");
        }
        if (!plain) {
            throw new Failure(
                    "A move or deletion in the worker's answer names something other than a plain file in the working folder.");
        }
        return file;
    }
}
