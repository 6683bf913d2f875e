package io.reviewloop.workspace;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Map;

/**
 * The submodules and LFS files that one repository's builds have needed. They lie in the mirror's folder, which builds
 * cannot see, and are deleted with it. The caller must synchronize on the cache.
 */
final class LinkedCache {
    static final long MOST_BYTES = 2L << 30;

    private final Path folder;

    LinkedCache(Path folder) {
        this.folder = folder;
    }

    /** A bare repository for the commits of owner/name. */
    Git repository(String name, boolean anonymous) throws IOException {
        Path path = used(Files.createDirectories(folderOf(name, anonymous).resolve("git")));
        // Without this HOME, git would log in with the user's .netrc.
        Git git = Git.in(path).with(Map.of("GIT_DIR", path.toString(), "HOME", path.toString()));
        if (!Files.isDirectory(path.resolve("objects"))) {
            git.run("init", "--quiet", "--bare", "--template=");
        }
        return git;
    }

    /** Where an LFS object of owner/name is kept. The file exists only once its content has been checked. */
    Path lfsObject(String name, boolean anonymous, LfsPointer pointer) throws IOException {
        return used(Files.createDirectories(folderOf(name, anonymous)).resolve(pointer.oid() + "-" + pointer.size()));
    }

    /** What was fetched with credentials is kept apart, so that a fork's build is never given it. */
    private Path folderOf(String name, boolean anonymous) {
        return folder.resolve(anonymous ? "anonymous" : "authenticated")
                .resolve(name.toLowerCase(Locale.ROOT).replace('/', '+'));
    }

    private static Path used(Path entry) {
        entry.toFile().setLastModified(System.currentTimeMillis());
        return entry;
    }

    /** Deletes the entries that were used longest ago, until the rest fit. */
    void trimTo(long bytes) {
        List<Path> newestFirst = Machine.children(folder).stream()
                .flatMap(access -> Machine.children(access).stream())
                .flatMap(repository -> Machine.children(repository).stream())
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
        return Files.isDirectory(path)
                ? Machine.children(path).stream().mapToLong(LinkedCache::sizeOf).sum()
                : path.toFile().length();
    }
}
