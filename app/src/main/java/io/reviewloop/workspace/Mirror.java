package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.Patch;
import io.reviewloop.model.TreeDiff;
import io.reviewloop.model.TreeIsh;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Predicate;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Our copy of a repository's objects. */
public final class Mirror {
    private static final Pattern NUMSTAT = Pattern.compile("(\\d+|-)\t(\\d+|-)\t([^\0]+)\0");

    private static final Pattern OUTSIDE = Pattern.compile("(?s)|/.*|(.*/)?\\.\\.(/.*)?");

    private final Git git;
    private final Remote remote;
    private final Path worktrees;
    private final LinkedCache linkedCache;

    Mirror(Git git, Remote remote, Path worktrees) {
        this.git = git;
        this.remote = remote;
        this.worktrees = worktrees;
        this.linkedCache = new LinkedCache(git.folder().resolve("linked"));
    }

    public Remote remote() {
        return remote;
    }

    public GitLog log() {
        return new GitLog(git);
    }

    /** A file's size in bytes, if the commit has the file. */
    public Optional<Long> sizeOf(TreeIsh commit, String path) {
        return blob(commit, path).map(Blob::size);
    }

    public Optional<byte[]> read(TreeIsh commit, String path) {
        return blob(commit, path).map(blob -> git.bytes("cat-file", "blob", blob.oid()));
    }

    /** The files that are, or lie below, these paths. With no path, all files. */
    public List<String> filesAt(TreeIsh commit, List<String> paths) {
        String[] arguments = Stream.concat(
                        Stream.of("ls-tree", "-r", "-z", "--name-only", commit.value(), "--"), paths.stream())
                .toArray(String[]::new);
        return Pattern.compile("\0")
                .splitAsStream(git.run(arguments))
                .filter(path -> !path.isEmpty())
                .toList();
    }

    private record Blob(String oid, long size) {}

    private Optional<Blob> blob(TreeIsh commit, String path) {
        String found = git.feed(
                (commit + ":" + path + "\n").getBytes(UTF_8), "cat-file", "--batch-check", "--follow-symlinks");
        Matcher blob = Pattern.compile("([0-9a-f]+) blob (\\d+)").matcher(found);
        if (blob.matches()) {
            return Optional.of(new Blob(blob.group(1), Long.parseLong(blob.group(2))));
        }
        // Git calls a file that it cannot read missing too, and a lost file of rules would mean no verification.
        if (found.endsWith(" missing")
                && !OUTSIDE.matcher(path).matches()
                && git.run("ls-tree", commit.value(), "--", path).matches("(?s)100\\d{3} blob .*")) {
            throw new GitException(GitException.Kind.OTHER, "git cannot read %s in its mirror.".formatted(path));
        }
        return Optional.empty();
    }

    /** Like {@link #read}, for a commit that we may have to fetch first. */
    Optional<byte[]> readOld(CommitId commit, String path) {
        return remote.fetchCommit(commit) ? read(commit, path) : Optional.empty();
    }

    /** Either end is a commit or a tree. */
    public Patch diff(TreeIsh from, TreeIsh to) {
        return new Patch(git.bytes(
                "diff-tree", "-r", "--patch", "--binary", "--full-index", "--no-renames", from.value(), to.value()));
    }

    public List<FileStat> stats(TreeIsh from, TreeIsh to) {
        return NUMSTAT.matcher(new String(
                        git.bytes("diff-tree", "-r", "--numstat", "-z", "--no-renames", from.value(), to.value()),
                        UTF_8))
                .results()
                .map(file -> new FileStat(file.group(3), lines(file.group(1)), lines(file.group(2))))
                .toList();
    }

    /** Either end is a commit or a tree. */
    public TreeDiff inspect(TreeIsh from, TreeIsh to) {
        return new Trees(git).diff(from, to);
    }

    /** Lists every file of a commit or tree, and reads the wanted ones. */
    public BaseFiles filesIn(CommitId commit, Predicate<String> wanted) {
        return new Trees(git).filesIn(commit, wanted);
    }

    private static int lines(String count) {
        return count.equals("-") ? 0 : Integer.parseInt(count);
    }

    /** What {@code head} adds to {@code base}, as a pull request shows it. */
    public List<FileStat> statsSinceFork(CommitId base, CommitId head) {
        return stats(new CommitId(git.run("merge-base", base.value(), head.value())), head);
    }

    /** The commit between the two whose message has this line. */
    public Optional<CommitId> findCommit(CommitId base, CommitId tip, String line) {
        return git.run("rev-list", "--reverse", "--fixed-strings", "--grep=" + line, base + ".." + tip)
                .lines()
                .findFirst()
                .map(CommitId::new);
    }

    /**
     * Reads every object, which can take minutes, so other loops may fetch meanwhile. A fetch that is under way can look
     * like damage, so a finding is confirmed under the lock before it costs them the mirror.
     */
    boolean isSound() {
        if (!findsDamage()) {
            return true;
        }
        synchronized (remote) {
            return !findsDamage();
        }
    }

    private boolean findsDamage() {
        if (!Files.isDirectory(git.folder())) {
            return true;
        }
        Program.Result check = git.attempt("fsck", "--no-dangling", "--no-progress", "--no-reflogs");
        return GitErrors.fsckFoundDamage(
                        check.exitCode(),
                        check.out().text() + "\n" + check.err().text())
                || !remote.holdsWhatItFetched();
    }

    LinkedCache linkedCache() {
        return linkedCache;
    }

    Git git() {
        return git;
    }

    /** A free name, in a folder that each start empties. */
    Path temporaryFile() {
        return worktrees.resolve(UUID.randomUUID() + ".tmp");
    }

    public Worktree checkOut(CommitId commit) {
        Disk.requireRoom(worktrees);
        String name = UUID.randomUUID().toString();
        Path folder = worktrees.resolve(name);
        // A fetch, or another worktree, trips over one that is half made or half gone.
        synchronized (remote) {
            git.run("worktree", "add", "--quiet", "--no-checkout", "--detach", folder.toString(), commit.value());
        }
        // Named outright, since whatever runs in the worktree can rewrite its .git file.
        Git inside = Git.in(folder)
                .with(Map.of("GIT_DIR", adminFolder(folder).toString(), "GIT_WORK_TREE", folder.toString()));
        var worktree = new Worktree(this, folder, inside);
        try {
            worktree.restore(commit);
        } catch (RuntimeException e) {
            worktree.close();
            throw e;
        }
        return worktree;
    }

    void remove(Path worktree) {
        synchronized (remote) {
            Worktree.delete(adminFolder(worktree));
        }
        Worktree.delete(worktree);
    }

    Path adminFolder(Path worktree) {
        return git.folder().resolve("worktrees").resolve(worktree.getFileName());
    }
}
