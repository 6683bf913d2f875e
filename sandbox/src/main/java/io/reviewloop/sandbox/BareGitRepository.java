package io.reviewloop.sandbox;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import java.io.IOException;
import java.io.OutputStream;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * A bare git repository on disk.
 *
 * @param knownFiles the texts that were committed or read, by COMMIT:PATH, because each review comment needs its file
 */
record BareGitRepository(Path path, Map<String, String> knownFiles) {
    /** Without these settings, each push and each commit would start one more git and wait for the disk. */
    private static final String CONFIG = """
            [core]
            repositoryformatversion = 0
            bare = true
            fsync = none
            [receive]
            autogc = false
            [fastimport]
            unpackLimit = 0
            """;

    /** Writes what {@code git init --bare} would. */
    static BareGitRepository create(Path path) {
        try {
            Files.createDirectories(path.resolve("objects/pack"));
            Files.createDirectories(path.resolve("refs/heads"));
            Files.writeString(path.resolve("HEAD"), "ref: refs/heads/main\n");
            Files.writeString(path.resolve("config"), CONFIG);
            return new BareGitRepository(path, new ConcurrentHashMap<>());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Commits these files on top of {@code parent}, and points the branch there. */
    void commit(String branch, @Nullable String parent, String message, Map<String, String> files) {
        commit(branch, parent, null, message, files);
    }

    /**
     * Creates a merge commit if {@code merged} is set. The merge takes no content from that branch, only {@code files}.
     */
    void commit(
            String branch,
            @Nullable String parent,
            @Nullable String merged,
            String message,
            Map<String, String> files) {
        var script = new StringBuilder("commit refs/heads/%s\ncommitter Author <author@example.invalid> now\n%s"
                .formatted(branch, data(message)));
        if (parent != null) {
            script.append("from ").append(parent).append('\n');
        }
        if (merged != null) {
            script.append("merge ").append(tip(merged)).append('\n');
        }
        files.forEach((name, content) ->
                script.append("M 100644 inline ").append(name).append('\n').append(data(content)));
        fastImport(script.toString());
        String commit = tip(branch);
        files.forEach((name, content) -> knownFiles.put(commit + ":" + name, content));
    }

    String fileAt(String commit, String name) {
        return knownFiles.computeIfAbsent(commit + ":" + name, blob -> text("cat-file", "blob", blob));
    }

    /** Commits the submodule at this path, at this commit of its own repository. */
    void commitSubmodule(String branch, String path, String commit) {
        fastImport("commit refs/heads/%s\ncommitter Author <author@example.invalid> now\n%sfrom %s\nM 160000 %s %s\n"
                .formatted(branch, data("Update " + path), tip(branch), commit, path));
    }

    void pointBranchesAt(List<String> branches, String commit) {
        fastImport(branches.stream()
                .map(branch -> "reset refs/heads/%s\nfrom %s\n".formatted(branch, commit))
                .collect(joining()));
    }

    void rename(String branch, String from, String to) {
        fastImport("commit refs/heads/%s\ncommitter Author <author@example.invalid> now\n%sfrom %s\nR %s %s\n"
                .formatted(branch, data("Rename"), tip(branch), from, to));
    }

    private void fastImport(String script) {
        run(script.getBytes(UTF_8), Map.of(), "fast-import", "--quiet", "--force", "--date-format=now");
    }

    boolean hasMergeConflict(String one, String other) {
        return text("merge-tree", text("merge-base", one, other).strip(), one, other)
                .contains("\n+<<<<<<< ");
    }

    private static String data(String text) {
        return "data " + text.getBytes(UTF_8).length + "\n" + text + "\n";
    }

    /** Reads the branch's own file where it can, because the sandbox asks for tips more often than for anything else. */
    String tip(String branch) {
        try {
            return Files.readString(path.resolve("refs/heads/" + branch)).strip();
        } catch (IOException | InvalidPathException packedOrNotEncodable) {
            return tipFromGit(branch);
        }
    }

    private String tipFromGit(String branch) {
        return new String(
                        run(
                                ("refs/heads/" + branch).getBytes(UTF_8),
                                Map.of(),
                                "cat-file",
                                "--batch-check=%(objectname)"),
                        UTF_8)
                .strip();
    }

    LineMoves lineMoves(String from, String to) {
        return LineMoves.parse(
                from.equals(to) ? "" : text("diff", "--raw", "-z", "--patch", "--unified=0", "--no-renames", from, to));
    }

    String text(String... arguments) {
        return new String(run(new byte[0], Map.of(), arguments), UTF_8);
    }

    byte[] run(byte[] input, Map<String, String> environment, String... arguments) {
        var builder = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(path.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("GIT_"));
        builder.environment()
                .putAll(Map.of("GIT_DIR", ".", "GIT_CONFIG_GLOBAL", "/dev/null", "GIT_CONFIG_NOSYSTEM", "1"));
        builder.environment().putAll(environment);
        try {
            Process process = builder.start();
            try (OutputStream in = process.getOutputStream()) {
                in.write(input);
            }
            byte[] output = process.getInputStream().readAllBytes();
            // Standard error has only a few lines, so it fits in the pipe while standard output is read.
            String errorText = new String(process.getErrorStream().readAllBytes(), UTF_8);
            // A request for an unknown commit fails, and the output tells the client so.
            if (process.waitFor() != 0 && !errorText.contains("not our ref")) {
                throw new IllegalStateException("git %s failed: %s".formatted(String.join(" ", arguments), errorText));
            }
            return output;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
