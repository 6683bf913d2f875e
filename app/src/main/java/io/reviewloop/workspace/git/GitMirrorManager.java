package io.reviewloop.workspace.git;

import static io.reviewloop.workspace.confinement.HostMachine.children;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.process.DiskSpace;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Keeps one bare mirror for each repository in the data folder. Everything in a mirror can be fetched again. */
public final class GitMirrorManager {
    private static final Logger log = LoggerFactory.getLogger(GitMirrorManager.class);
    private static final Pattern GIT_VERSION = Pattern.compile("git version (\\d+)\\.(\\d+)");

    public interface TokenProvider {
        /** The token for a repository of {@code owner} that belongs to {@code upstreamOwner}, or is a fork of one. */
        String of(String upstreamOwner, String owner);
    }

    private final Path mirrors;
    private final Path worktrees;
    private final URI web;
    private final TokenProvider tokens;
    private final Map<Path, GitMirror> openMirrors = new ConcurrentHashMap<>();

    /** The caller holds the data folder's lock, so any existing worktrees were left by a crash and are deleted. */
    public GitMirrorManager(Path dataFolder, URI web, TokenProvider tokens) throws IOException {
        this.mirrors = Files.createDirectories(dataFolder.resolve("mirrors"));
        this.worktrees = Files.createDirectories(dataFolder.resolve("worktrees"));
        this.web = web;
        this.tokens = tokens;
        requireRecentGit(mirrors);
        children(worktrees).forEach(Worktree::delete);
    }

    /** Older versions of git ignore the variables that carry the token and disable hooks. */
    private static void requireRecentGit(Path folder) {
        String version;
        try {
            version = Git.in(folder).run("version");
        } catch (GitException e) {
            throw Problem.invalid(String.valueOf(e.getMessage()));
        }
        Matcher match = GIT_VERSION.matcher(version);
        if (match.lookingAt() && Integer.parseInt(match.group(1)) * 1000 + Integer.parseInt(match.group(2)) < 2032) {
            throw Problem.invalid("This machine has %s. Install git 2.32 or later.".formatted(version));
        }
    }

    public GitMirror of(PullRequestRef ref) {
        return openMirrors.compute(folderOf(ref), (folder, known) -> {
            GitMirror mirror = known != null ? known : create(ref, folder);
            // The modification time records the last use, so unused mirrors can be found even after a restart.
            folder.toFile().setLastModified(System.currentTimeMillis());
            return mirror;
        });
    }

    private Path folderOf(PullRequestRef ref) {
        return mirrors.resolve(ref.repository().toLowerCase(Locale.ROOT) + ".git");
    }

    private GitMirror create(PullRequestRef ref, Path folder) {
        DiskSpace.requireRoom(mirrors);
        Git git = prepare(folder);
        var remote = new GitRemote(git, web + "/" + ref.repository() + ".git", owner -> tokens.of(ref.owner(), owner));
        return new GitMirror(git, remote, worktrees);
    }

    public boolean hasDiskSpace() {
        return DiskSpace.hasRoom(mirrors) && DiskSpace.hasRoom(worktrees);
    }

    /** Returns whether the mirror was discarded after a failure of git. One that cannot be opened is damaged. */
    public boolean discardIfDamaged(PullRequestRef ref) {
        Path folder = folderOf(ref);
        GitMirror suspect = openMirrors.get(folder);
        if (suspect == null ? !Files.exists(folder) : suspect.isIntact()) {
            return false;
        }
        // Another pass may have replaced the mirror meanwhile.
        openMirrors.compute(folder, (same, current) -> Objects.equals(current, suspect) ? discard(folder) : current);
        return true;
    }

    private static @Nullable GitMirror discard(Path folder) {
        Worktree.delete(folder);
        return null;
    }

    /** Removes the mirrors, branches and worktrees that have not been used since {@code time}. */
    public void removeUnusedSince(Instant time) {
        children(worktrees).stream().filter(leftover -> isOlder(leftover, time)).forEach(Worktree::delete);
        children(mirrors).stream().flatMap(owner -> children(owner).stream()).forEach(folder -> {
            var kept = openMirrors.compute(folder, (same, mirror) -> isOlder(folder, time) ? discard(folder) : mirror);
            if (kept != null) {
                try {
                    kept.remote().cleanUp(time);
                } catch (GitException e) {
                    log.warn("The mirror {} could not be cleaned up. {}", folder, e.getMessage());
                }
            }
        });
    }

    private static boolean isOlder(Path path, Instant time) {
        return path.toFile().lastModified() < time.toEpochMilli();
    }

    static Git prepare(Path folder) {
        try {
            Files.createDirectories(folder.resolve("info"));
            try (Stream<Path> locks =
                    Files.walk(folder).filter(file -> file.toString().endsWith(".lock"))) {
                for (Path lock : locks.filter(Files::isRegularFile).toList()) {
                    Files.delete(lock);
                }
            }
            Git git = Git.in(folder).withVariable("GIT_DIR", folder);
            // GitMirror writes a worktree's HEAD as a file, which another format of refs would ignore.
            git.withVariable("GIT_DEFAULT_REF_FORMAT", "files").run("init --quiet --bare --template=");
            if (!children(folder.resolve("worktrees")).isEmpty()) {
                git.run("worktree prune");
            }
            // Disable conversion of line endings and encodings, because a fix must leave every other byte unchanged.
            Files.writeString(folder.resolve("info/attributes"), "* -text -filter -ident -working-tree-encoding\n");
            return git;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
