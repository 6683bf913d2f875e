package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.HashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The dependencies that confined builds have downloaded. Each pull request has a cache of its own, so none can change
 * what another is tested with. It starts as a copy of its base branch's cache, in which only that branch is built.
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

    private static final Logger log = LoggerFactory.getLogger(Caches.class);

    private final Path root;
    private final long mostBytes;
    private final Set<Path> leased = new HashSet<>();

    Caches(Path dataFolder, long mostBytes) {
        this.root = dataFolder.resolve("caches");
        this.mostBytes = mostBytes;
    }

    /** Whether to build the base branch first. That pays off only in a repository that has more than one pull request. */
    synchronized boolean needsBaseBuild(BuildTarget target) {
        return !Files.exists(folderOf(target, 1))
                && !Files.exists(folderOf(target.base(), 1))
                && !Machine.children(repositoryOf(target)).isEmpty();
    }

    /** Gives a cache that no other build is using, because package managers' locks do not all hold between sandboxes. */
    Path lease(BuildTarget target) {
        var cache = new CacheFolder(reserve(target));
        try {
            if (!cache.exists() && !target.isBase()) {
                copyFromBase(cache, new CacheFolder(folderOf(target.base(), 1)));
            }
            cache.prepare();
            return cache.path();
        } catch (IOException e) {
            unreserve(cache.path());
            throw new UncheckedIOException(e);
        } catch (RuntimeException e) {
            unreserve(cache.path());
            throw e;
        }
    }

    private void copyFromBase(CacheFolder cache, CacheFolder base) throws IOException {
        if (tryToReserve(base.path())) {
            try {
                if (base.exists()) {
                    cache.copyFrom(base);
                }
            } finally {
                unreserve(base.path());
            }
        }
    }

    void release(Path cache) {
        try {
            // Measured before the lock is taken, so that other builds do not wait for it.
            new CacheFolder(cache).size();
            unreserve(cache);
            trim();
        } catch (IOException | UncheckedIOException e) {
            unreserve(cache);
            log.warn("The build caches in {} could not be trimmed: {}", root, e.toString());
        }
    }

    /** Keeps the most recently used caches that fit the cap. Copying does not count as use, so a base branch's is renewed. */
    private synchronized void trim() throws IOException {
        Instant oldest = Instant.now().minus(KEPT);
        List<CacheFolder> idle = Machine.children(root).stream()
                .flatMap(owner -> Machine.children(owner).stream())
                .flatMap(repository -> Machine.children(repository).stream())
                .filter(cache ->
                        leased.stream().noneMatch(used -> cache.toString().startsWith(used.toString())))
                .map(CacheFolder::new)
                .sorted(Comparator.comparing(CacheFolder::lastUsed).reversed())
                .toList();
        long kept = 0;
        for (CacheFolder cache : idle) {
            if (cache.lastUsed().isBefore(oldest) || kept + cache.size() > mostBytes) {
                Worktree.delete(cache.path());
            } else {
                kept += cache.size();
            }
        }
    }

    private synchronized Path reserve(BuildTarget target) {
        int copy = 1;
        while (!leased.add(folderOf(target, copy))) {
            copy++;
        }
        return folderOf(target, copy);
    }

    private synchronized boolean tryToReserve(Path cache) {
        return leased.add(cache);
    }

    private synchronized void unreserve(Path cache) {
        leased.remove(cache);
    }

    private Path repositoryOf(BuildTarget target) {
        return root.resolve(target.repository().toLowerCase(Locale.ROOT));
    }

    /** A fork never gets what was downloaded with the operator's credentials, so its base branch has a cache apart. */
    private Path folderOf(BuildTarget target, int copy) {
        String which = target.isBase()
                ? "base-" + UUID.nameUUIDFromBytes(target.baseBranch().getBytes(UTF_8))
                : String.valueOf(target.pullRequest());
        return repositoryOf(target).resolve("%s-%s.%d".formatted(target.fork() ? "fork" : "own", which, copy));
    }
}
