package io.reviewloop.workspace.git;

import static io.reviewloop.workspace.confinement.HostMachine.children;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.stream.LongStream;

/**
 * The submodules and LFS files that one repository's builds have needed. They are stored in the mirror's folder, which
 * builds cannot see, and are deleted with the mirror. The caller must synchronize on the cache.
 */
record SubmoduleAndLfsCache(Path folder) {
    static final long MAX_BYTES = 2L << 30;

    /** A bare repository for the commits of owner/name. */
    Git repository(String name, boolean anonymous) throws IOException {
        Path path = touch(Files.createDirectories(folderOf(name, anonymous).resolve("git")));
        // Without this HOME, git would log in with the user's .netrc.
        Git git = Git.in(path).withVariable("GIT_DIR", path).withVariable("HOME", path);
        if (!Files.isDirectory(path.resolve("objects"))) {
            git.run("init --quiet --bare --template=");
        }
        return git;
    }

    /** Where an LFS object of owner/name is kept. The file exists only once its content has been checked. */
    Path lfsObject(String name, boolean anonymous, LfsPointer pointer) throws IOException {
        return touch(Files.createDirectories(folderOf(name, anonymous)).resolve(pointer.oid() + "-" + pointer.size()));
    }

    /** Content fetched with credentials is stored separately, so that a fork's build never gets it. */
    private Path folderOf(String name, boolean anonymous) {
        return folder.resolve(anonymous ? "anonymous" : "authenticated")
                .resolve(name.toLowerCase(Locale.ROOT).replace('/', '+'));
    }

    private static Path touch(Path entry) {
        entry.toFile().setLastModified(System.currentTimeMillis());
        return entry;
    }

    /** Deletes the least recently used entries until the rest fit. */
    void trimTo(long bytes) {
        List<Path> newestFirst = children(folder).stream()
                .flatMap(access -> children(access).stream())
                .flatMap(repository -> children(repository).stream())
                .sorted(Comparator.comparingLong(entry -> -entry.toFile().lastModified()))
                .toList();
        long kept = 0;
        for (Path entry : newestFirst) {
            long size = sizeOf(entry);
            if (kept + size > bytes) {
                Worktree.delete(entry);
            } else {
                kept += size;
            }
        }
    }

    private static long sizeOf(Path path) {
        LongStream children = children(path).stream().mapToLong(SubmoduleAndLfsCache::sizeOf);
        return Files.isDirectory(path) ? children.sum() : path.toFile().length();
    }
}
