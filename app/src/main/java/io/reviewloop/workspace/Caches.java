package io.reviewloop.workspace;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.stream.Stream;

/**
 * The dependencies that confined builds have downloaded. A repository's own branches share theirs. Each pull request
 * from a fork has its own, so it can neither poison another build nor read what that fetched with credentials.
 */
final class Caches {
    /** Below the home. Only downloads: the settings and start-up scripts beside them do not outlive a command. */
    static final List<String> FOLDERS = List.of(
            ".cache",
            ".m2/repository",
            ".m2/wrapper",
            ".gradle/caches",
            ".gradle/wrapper",
            ".gradle/jdks",
            ".ivy2/cache",
            ".npm",
            ".yarn/berry",
            ".cargo/registry",
            ".cargo/git",
            "go/pkg",
            ".nuget/packages");

    private static final Duration KEPT = Duration.ofDays(14);

    private final Path root;
    private final Set<Path> leased = new HashSet<>();

    Caches(Path dataFolder) {
        this.root = dataFolder.resolve("caches");
    }

    /**
     * A cache that no other build is using: package managers' locks do not all hold between confined builds, and one
     * build's {@code mvn install} would change what the other is testing.
     */
    synchronized Path lease(BuildTarget target) {
        removeUnused();
        Path repository = root.resolve(target.repository().toLowerCase(Locale.ROOT));
        String kind = target.fork() ? "fork-" + target.pullRequest() : "own";
        Path cache = Stream.iterate(1, copy -> copy + 1)
                .map(copy -> repository.resolve(kind + "." + copy))
                .filter(copy -> !leased.contains(copy))
                .findFirst()
                .orElseThrow();
        try {
            for (String folder : FOLDERS) {
                Files.createDirectories(cache.resolve(folder));
            }
            Files.setLastModifiedTime(cache, FileTime.from(Instant.now()));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
        leased.add(cache);
        return cache;
    }

    synchronized void release(Path cache) {
        leased.remove(cache);
    }

    private void removeUnused() {
        long oldest = Instant.now().minus(KEPT).toEpochMilli();
        Machine.children(root).stream()
                .flatMap(owner -> Machine.children(owner).stream())
                .flatMap(repository -> Machine.children(repository).stream())
                .filter(cache -> !leased.contains(cache) && cache.toFile().lastModified() < oldest)
                .forEach(Worktree::delete);
    }
}
