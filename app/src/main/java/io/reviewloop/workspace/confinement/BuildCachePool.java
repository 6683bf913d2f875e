package io.reviewloop.workspace.confinement;

import static io.reviewloop.workspace.confinement.HostMachine.children;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Lists;
import io.reviewloop.workspace.git.Worktree;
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
 * Caches the dependencies that confined builds have downloaded. Each pull request has its own cache, so it cannot
 * change what another is tested with. A new cache starts as a copy of the base branch's cache, which only builds of
 * that branch write to.
 */
final class BuildCachePool {
    /**
     * The cached folders, relative to the home folder. They hold only downloads: the settings and start-up scripts next
     * to them are discarded after each command.
     */
    static final List<String> FOLDERS = Lists.ofWords("""
            .cache .m2/repository .m2/wrapper .gradle/caches .gradle/wrapper .gradle/jdks .ivy2/cache .npm .yarn/berry
            .cargo/registry .cargo/git go/pkg .nuget/packages
            """);

    private static final Duration RETENTION = Duration.ofDays(14);

    private static final Logger log = LoggerFactory.getLogger(BuildCachePool.class);

    private final Path root;
    private final long maxBytes;
    private final Set<Path> leased = new HashSet<>();

    BuildCachePool(Path dataFolder, long maxBytes) {
        this.root = dataFolder.resolve("caches");
        this.maxBytes = maxBytes;
    }

    /** Whether to build the base branch first. That pays off only in a repository that has more than one pull request. */
    synchronized boolean needsBaseBuild(BuildTarget target) {
        return !Files.exists(folderOf(target, 1))
                && !Files.exists(folderOf(target.base(), 1))
                && !children(repositoryOf(target)).isEmpty();
    }

    /** Returns a cache that no other build uses, because some package managers' locks fail across confinements. */
    Path lease(BuildTarget target) {
        var cache = new BuildCacheFolder(reserve(target));
        try {
            if (!cache.exists() && !target.isBase()) {
                copyFromBase(cache, new BuildCacheFolder(folderOf(target.base(), 1)));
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

    private void copyFromBase(BuildCacheFolder cache, BuildCacheFolder base) throws IOException {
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
            new BuildCacheFolder(cache).size();
            unreserve(cache);
            trim();
        } catch (IOException | UncheckedIOException e) {
            unreserve(cache);
            log.warn("The build caches in {} could not be trimmed: {}", root, e.toString());
        }
    }

    /** Keeps the most recently used caches that fit. Copying is no use, so a base branch's cache gets rebuilt. */
    private synchronized void trim() throws IOException {
        Instant oldest = Instant.now().minus(RETENTION);
        List<BuildCacheFolder> idle = children(root).stream()
                .flatMap(owner -> children(owner).stream())
                .flatMap(repository -> children(repository).stream())
                .filter(cache ->
                        leased.stream().noneMatch(used -> cache.toString().startsWith(used.toString())))
                .map(BuildCacheFolder::new)
                .sorted(Comparator.comparing(BuildCacheFolder::lastUsed).reversed())
                .toList();
        long kept = 0;
        for (BuildCacheFolder cache : idle) {
            if (cache.lastUsed().isBefore(oldest) || kept + cache.size() > maxBytes) {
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

    /** Forks have their own cache of the base branch, so that they get nothing downloaded with credentials. */
    private Path folderOf(BuildTarget target, int copy) {
        String which = target.isBase()
                ? "base-" + UUID.nameUUIDFromBytes(target.baseBranch().getBytes(UTF_8))
                : String.valueOf(target.pullRequest());
        return repositoryOf(target).resolve("%s-%s.%d".formatted(target.fork() ? "fork" : "own", which, copy));
    }
}
