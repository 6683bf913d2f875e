package io.reviewloop.workspace.git;

import static io.reviewloop.workspace.confinement.HostMachine.children;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.Patch;
import java.io.File;
import java.io.FileNotFoundException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.LinkOption;
import java.nio.file.Path;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A throw-away checkout. Its states are identified by git tree ids. */
public record Worktree(GitMirror mirror, Path folder, Git git) implements AutoCloseable {
    private static final Logger log = LoggerFactory.getLogger(Worktree.class);

    private static final int EXCERPT_LINES = 6;
    private static final int MAX_NESTED_PATH_LENGTH = 500;

    /** The files include a git repository with no commit, which no tree can hold. */
    public static final class NestedRepositoryException extends RuntimeException {}

    /** Ignored files are left out. */
    public TreeId captureTree() {
        ChildProcess.Result added = git.tryRun("add --all");
        if (!added.succeeded()) {
            throw added.err().text().contains("does not have a commit checked out")
                    ? new NestedRepositoryException()
                    : Git.failure("add", added);
        }
        return new TreeId(git.run("write-tree"));
    }

    /** The tree {@code base}, with these files as they are now. */
    public TreeId withCurrentContent(TreeIsh base, List<String> files) {
        git.run("read-tree", base.value());
        git.runOnPaths(files, "update-index --add --remove -z --stdin");
        return new TreeId(git.run("write-tree"));
    }

    /** The commit that this worktree was checked out from. */
    public CommitId head() throws IOException {
        return new CommitId(
                Files.readString(mirror.adminFolder(folder).resolve("HEAD")).strip());
    }

    /**
     * Replaces the link to the mirror with a shallow repository, so that a build can use git. A build must not even
     * read the mirror, which holds other branches and discarded edits. The service's own git never reads the shallow
     * repository. The index must hold {@code tree}.
     */
    public void detachGit(CommitId head, TreeIsh tree) {
        Path gitFolder = folder.resolve(".git");
        delete(gitFolder);
        try {
            Files.createDirectory(Files.createDirectory(gitFolder).resolve("refs"));
            Files.createDirectories(gitFolder.resolve("objects/pack"));
            Files.writeString(gitFolder.resolve("HEAD"), head + "\n");
            Files.writeString(gitFolder.resolve("shallow"), head + "\n");
            Files.writeString(gitFolder.resolve("config"), "[core]\n\trepositoryformatversion = 0\n\tbare = false\n");
            Files.copy(mirror.adminFolder(folder).resolve("index"), gitFolder.resolve("index"));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        // Git first writes the pack into the mirror, where a concurrent fetch would delete it as a partial pack.
        synchronized (mirror.remote()) {
            String revisions = "--shallow %s\n%s\n%s\n".formatted(head, head, tree);
            // The pack is thrown away with the worktree, so git need not wait for the disk.
            git.withConfig(Map.of("core.fsync", "none"))
                    .runWithInput(
                            revisions.getBytes(UTF_8),
                            "pack-objects --revs --quiet --window=0",
                            ".git/objects/pack/pack");
        }
    }

    /** Resets the files to this tree. Ignored files are deleted too, so that one attempt cannot affect the next. */
    public void restore(TreeIsh tree) {
        children(folder).stream().filter(child -> !child.endsWith(".git")).forEach(Worktree::delete);
        switchTo(tree);
    }

    /** Changes only the files that git tracks. */
    private void switchTo(TreeIsh tree) {
        git.run("read-tree --reset -u", tree.value());
    }

    /** Like {@link GitMirror#apply}, and changes the files to the result, or to {@code base} after a conflict. */
    public Optional<TreeId> apply(TreeIsh base, Patch patch) {
        Optional<TreeId> applied = mirror.apply(base, patch);
        switchTo(applied.isPresent() ? applied.get() : base);
        return applied;
    }

    /** The lines up to {@code line}, formatted as the context lines of a diff. Empty if there is no such text file. */
    public String excerpt(String path, int line) {
        try (Stream<String> lines = Files.lines(file(path).orElseThrow(FileNotFoundException::new))) {
            return lines.limit(line)
                    .skip(Math.max(0, line - EXCERPT_LINES))
                    .map(text -> " " + TextFormat.truncate(TextFormat.replaceNul(text), 300))
                    .collect(joining("\n"));
        } catch (IOException | UncheckedIOException notText) {
            return "";
        }
    }

    /** Empty if there is no such regular file, or if it is larger than {@code maxBytes}. */
    public Optional<byte[]> read(String path, long maxBytes) throws IOException {
        Path file = file(path).orElse(null);
        return file == null || Files.size(file) > maxBytes ? Optional.empty() : Optional.of(Files.readAllBytes(file));
    }

    public boolean hasFile(String path) {
        try {
            return file(path).isPresent();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The regular file at this path, if it is inside the worktree and no symbolic link leads to it. */
    public Optional<Path> file(String path) throws IOException {
        try {
            Path root = folder.toRealPath();
            Path file = root.resolve(path);
            boolean inside = Files.isRegularFile(file) && file.startsWith(root);
            return inside && file.toRealPath().equals(file) ? Optional.of(file) : Optional.empty();
        } catch (InvalidPathException e) {
            return Optional.empty();
        }
    }

    @Override
    public void close() {
        mirror.remove(folder);
    }

    public static void delete(Path path) {
        try {
            deleteTree(path, path, new ArrayDeque<>());
        } catch (IOException e) {
            log.warn("Could not delete {}: {}. The next start tries again.", path, e.toString());
        }
    }

    /** Follows no symbolic links. Makes folders writable first, because builds such as Go's leave them read-only. */
    private static void deleteTree(Path path, Path root, Deque<Path> moved) throws IOException {
        if (Files.isDirectory(path, LinkOption.NOFOLLOW_LINKS)) {
            File folder = path.toFile();
            if (!(folder.canRead() && folder.canWrite() && folder.canExecute())) {
                folder.setReadable(true);
                folder.setWritable(true);
                folder.setExecutable(true);
            }
            // A build can nest folders until their paths are too long to use, so deep ones are moved up first.
            if (path.toString().length() - root.toString().length() > MAX_NESTED_PATH_LENGTH) {
                moved.add(Files.move(path, root.resolve(UUID.randomUUID().toString())));
                return;
            }
            for (Path child : children(path)) {
                deleteTree(child, root, moved);
            }
            while (path.equals(root) && !moved.isEmpty()) {
                deleteTree(moved.remove(), root, moved);
            }
        } else if (File.separatorChar == '\\' && Files.isRegularFile(path, LinkOption.NOFOLLOW_LINKS)) {
            // Windows cannot delete read-only files, and git's objects are read-only.
            path.toFile().setWritable(true);
        }
        Files.deleteIfExists(path);
    }
}
