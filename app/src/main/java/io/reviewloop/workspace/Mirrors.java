package io.reviewloop.workspace;

import io.reviewloop.model.Problem;
import io.reviewloop.model.PullRequestRef;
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

/** One bare mirror for each repository, in the data folder. Everything in them can be fetched again. */
public final class Mirrors {
    private static final Logger log = LoggerFactory.getLogger(Mirrors.class);
    private static final Pattern GIT_VERSION = Pattern.compile("git version (\\d+)\\.(\\d+)");

    public interface Tokens {
        /** For a repository of {@code owner} that is, or is a fork of, one of {@code upstreamOwner}. */
        String of(String upstreamOwner, String owner);
    }

    private final Path mirrors;
    private final Path worktrees;
    private final URI web;
    private final Tokens tokens;
    private final Map<Path, Mirror> open = new ConcurrentHashMap<>();

    /** The caller holds the data folder's lock, so whatever is left in there was left by a crash. */
    public Mirrors(Path dataFolder, URI web, Tokens tokens) throws IOException {
        this.mirrors = Files.createDirectories(dataFolder.resolve("mirrors"));
        this.worktrees = Files.createDirectories(dataFolder.resolve("worktrees"));
        this.web = web;
        this.tokens = tokens;
        requireRecentGit(mirrors);
        try (Stream<Path> left = Files.list(worktrees)) {
            left.forEach(Worktree::delete);
        }
    }

    /** Older ones ignore the variables that carry the token and switch hooks off. */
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

    public Mirror of(PullRequestRef ref) {
        return open.compute(folderOf(ref), (folder, known) -> {
            Mirror mirror = known != null ? known : create(ref, folder);
            // The mark by which an unused mirror is known, after a restart too.
            folder.toFile().setLastModified(System.currentTimeMillis());
            return mirror;
        });
    }

    private Path folderOf(PullRequestRef ref) {
        return mirrors.resolve(ref.repository().toLowerCase(Locale.ROOT) + ".git");
    }

    private Mirror create(PullRequestRef ref, Path folder) {
        Disk.requireRoom(mirrors);
        Git git = prepare(folder);
        return new Mirror(
                git,
                new Remote(git, web + "/" + ref.repository() + ".git", owner -> tokens.of(ref.owner(), owner)),
                worktrees);
    }

    public boolean haveRoom() {
        return Disk.hasRoom(mirrors) && Disk.hasRoom(worktrees);
    }

    /** After git has failed. A mirror that could not even be opened counts as damaged. Says whether it is gone now. */
    public boolean discardIfDamaged(PullRequestRef ref) {
        Path folder = folderOf(ref);
        Mirror suspect = open.get(folder);
        if (suspect == null ? !Files.exists(folder) : suspect.isSound()) {
            return false;
        }
        // Another pass may have replaced it meanwhile.
        open.compute(folder, (same, current) -> Objects.equals(current, suspect) ? discard(folder) : current);
        return true;
    }

    private static @Nullable Mirror discard(Path folder) {
        Worktree.delete(folder);
        return null;
    }

    /** Removes the mirrors, branches and worktrees that nothing has used since then. */
    public void removeUnusedSince(Instant time) {
        Machine.children(worktrees).stream().filter(left -> isOlder(left, time)).forEach(Worktree::delete);
        for (Path owner : Machine.children(mirrors)) {
            for (Path folder : Machine.children(owner)) {
                Mirror kept = open.compute(folder, (same, mirror) -> isOlder(folder, time) ? discard(folder) : mirror);
                if (kept != null) {
                    try {
                        kept.remote().forgetBranchesBefore(time);
                    } catch (GitException e) {
                        log.warn("Old branches stay in {}. {}", folder, e.getMessage());
                    }
                }
            }
        }
    }

    private static boolean isOlder(Path path, Instant time) {
        return path.toFile().lastModified() < time.toEpochMilli();
    }

    static Git prepare(Path folder) {
        try {
            Files.createDirectories(folder.resolve("info"));
            try (Stream<Path> files = Files.walk(folder)) {
                for (Path lock : files.filter(file -> file.toString().endsWith(".lock") && Files.isRegularFile(file))
                        .toList()) {
                    Files.delete(lock);
                }
            }
            Git git = Git.in(folder).with(Map.of("GIT_DIR", folder.toString()));
            git.run("init", "--quiet", "--bare", "--template=");
            git.run("worktree", "prune");
            // No conversion of line ends or encodings: a fix must leave every other byte as it is.
            Files.writeString(folder.resolve("info/attributes"), "* -text -filter -ident -working-tree-encoding\n");
            return git;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
