package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import io.reviewloop.model.TreeId;
import io.reviewloop.model.TreeIsh;
import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A throw-away checkout. Its states are named by git tree ids. */
public final class Worktree implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Worktree.class);

    private static final int EXCERPT_LINES = 6;

    /** The files include a git repository with no commit, which no tree can hold. */
    public static final class NestedRepository extends RuntimeException {}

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

    Git git() {
        return git;
    }

    /** The tree that the files make now, ignored ones aside. */
    public TreeId capture() {
        Program.Result added = git.attempt("add", "--all");
        if (!added.succeeded()) {
            throw added.err().text().contains("does not have a commit checked out")
                    ? new NestedRepository()
                    : Git.failure("add", added);
        }
        return new TreeId(git.run("write-tree"));
    }

    /** The tree {@code base}, with these files as they are now. */
    TreeId withCurrentContent(TreeIsh base, List<String> files) {
        git.run("read-tree", base.value());
        String paths = files.stream().map(file -> file + "\0").collect(joining());
        git.feed(paths.getBytes(UTF_8), "update-index", "--add", "--remove", "-z", "--stdin");
        return new TreeId(git.run("write-tree"));
    }

    /** For a new checkout of {@code head}, in which nothing has run. */
    void prepareForBuild(CommitId head, TreeIsh tree) {
        if (!tree.equals(head)) {
            switchTo(tree);
        }
        detachGit(head, tree);
    }

    /**
     * Puts a shallow repository in place of the link to the mirror, so that a build can use git. It must not even read
     * the mirror, which holds other branches and the edits that were thrown away. Our own git never reads this one.
     */
    private void detachGit(CommitId head, TreeIsh tree) {
        Path own = folder.resolve(".git");
        delete(own);
        try {
            Files.createDirectory(own);
            Files.createDirectory(own.resolve("refs"));
            Files.createDirectories(own.resolve("objects/pack"));
            Files.writeString(own.resolve("HEAD"), head + "\n");
            Files.writeString(own.resolve("shallow"), head + "\n");
            Files.writeString(own.resolve("config"), "[core]\n\trepositoryformatversion = 0\n\tbare = false\n");
            Files.copy(mirror.adminFolder(folder).resolve("index"), own.resolve("index"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Git writes the pack into the mirror first, where a fetch would take it for its own leavings.
        synchronized (mirror.remote()) {
            git.feed(
                    "--shallow %s\n%s\n%s\n".formatted(head, head, tree).getBytes(UTF_8),
                    "pack-objects",
                    "--revs",
                    "--quiet",
                    "--window=0",
                    ".git/objects/pack/pack");
        }
    }

    /** Leaves exactly this tree, as a fresh clone would. Ignored files go too, so nothing of an earlier try can matter. */
    public void restore(TreeIsh tree) {
        Machine.children(folder).stream()
                .filter(child -> !child.endsWith(".git"))
                .forEach(Worktree::delete);
        switchTo(tree);
    }

    /** Changes only the files that git tracks. */
    private void switchTo(TreeIsh tree) {
        git.run("read-tree", "--reset", "-u", tree.value());
    }

    /** The tree that the patch makes of {@code base}, or empty if they conflict. Any other failure throws. */
    public Optional<TreeId> apply(TreeIsh base, Patch patch) {
        switchTo(base);
        git.run("update-index", "-q", "--refresh");
        Program.Result applied = git.attempt(patch.bytes(), "apply", "--3way", "--whitespace=nowarn");
        if (applied.succeeded()) {
            return Optional.of(new TreeId(git.run("write-tree")));
        }
        if (GitErrors.isConflict(applied.exitCode(), applied.err().text())) {
            return Optional.empty();
        }
        throw Git.failure("apply", applied);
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

    boolean hasFile(String path) {
        try {
            return file(path).isPresent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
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
            deleteTree(path);
        } catch (IOException e) {
            log.warn("Could not delete {}: {}. The next start tries again.", path, e.toString());
        }
    }

    /** Follows no link, and opens the folders that a build has left read-only, as Go does. */
    private static void deleteTree(Path path) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            File folder = path.toFile();
            if (!(folder.canRead() && folder.canWrite() && folder.canExecute())) {
                folder.setReadable(true);
                folder.setWritable(true);
                folder.setExecutable(true);
            }
            for (Path child : Machine.children(path)) {
                deleteTree(child);
            }
        } else if (File.separatorChar == '\\' && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            // Windows deletes no read-only file, and git's objects are.
            path.toFile().setWritable(true);
        }
        Files.deleteIfExists(path);
    }
}
