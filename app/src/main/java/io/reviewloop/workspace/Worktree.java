package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.FileStat;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** A throw-away checkout. Its states are named by git tree ids. */
public final class Worktree implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Worktree.class);

    private static final int EXCERPT_LINES = 6;

    private final Mirror mirror;
    private final Path folder;
    private final Git git;

    Worktree(Mirror mirror, Path folder, Git git) {
        this.mirror = mirror;
        this.folder = folder;
        this.git = git;
    }

    public Path folder() {
        return folder;
    }

    Mirror mirror() {
        return mirror;
    }

    /** The tree that the files make now, ignored ones aside. */
    public String capture() {
        git.run("add", "--all");
        return git.run("write-tree");
    }

    /** The tree {@code base}, with only these files as they are now. */
    String captureOnly(String base, List<FileStat> files) {
        git.run("read-tree", base);
        String paths = files.stream().map(file -> file.path() + "\0").collect(joining());
        git.feed(paths.getBytes(UTF_8), "update-index", "--add", "--remove", "-z", "--stdin");
        return git.run("write-tree");
    }

    /** Ignored files stay, so that the next build can use the last one's output. */
    public void restore(String tree) {
        git.run("read-tree", "--reset", "-u", tree);
        git.run("clean", "-ffdq");
    }

    /** The tree that the patch makes of {@code base}, or empty if they conflict. */
    public Optional<String> apply(String base, Patch patch) {
        restore(base);
        git.attempt("update-index", "-q", "--refresh");
        boolean applied = git.attempt(patch.bytes(), "apply", "--3way", "--whitespace=nowarn")
                .succeeded();
        return applied ? Optional.of(git.run("write-tree")) : Optional.empty();
    }

    /** The lines that lead up to this one, as the context lines of a diff. Empty if there is no such text file. */
    public String excerpt(String path, int line) {
        try {
            Path file = file(path).orElse(null);
            if (file == null) {
                return "";
            }
            try (Stream<String> lines = Files.lines(file)) {
                return lines.limit(line)
                        .skip(Math.max(0, line - EXCERPT_LINES))
                        .map(text -> " " + Prose.clip(Prose.storable(text), 300))
                        .collect(joining("\n"));
            }
        } catch (IOException | UncheckedIOException notText) {
            return "";
        }
    }

    /** A regular file that really lies in here, whatever links the path passes through. */
    Optional<Path> file(String path) throws IOException {
        try {
            Path root = folder.toRealPath();
            Path file = root.resolve(path);
            return Files.isRegularFile(file)
                            && file.startsWith(root)
                            && file.toRealPath().equals(file)
                    ? Optional.of(file)
                    : Optional.empty();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        mirror.remove(folder);
    }

    static void delete(Path path) {
        try {
            FileSystemUtils.deleteRecursively(path);
        } catch (IOException e) {
            log.warn("Could not delete {}: {}. The next start tries again.", path, e.toString());
        }
    }
}
