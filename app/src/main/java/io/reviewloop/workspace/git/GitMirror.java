package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.BaseBranchFiles;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.TreeDiff;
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

/** The local bare copy of a repository's git objects. */
public final class GitMirror {
    private static final Pattern NUMSTAT = Pattern.compile("(\\d+|-)\t(\\d+|-)\t([^\0]+)\0");

    private static final Pattern OUTSIDE_REPOSITORY = Pattern.compile("(?s)|/.*|(.*/)?\\.\\.(/.*)?");

    private final Git git;
    private final GitRemote remote;
    private final Path worktrees;
    private final SubmoduleAndLfsCache submoduleAndLfsCache;

    GitMirror(Git git, GitRemote remote, Path worktrees) {
        this.git = git;
        this.remote = remote;
        this.worktrees = worktrees;
        this.submoduleAndLfsCache = new SubmoduleAndLfsCache(git.folder().resolve("linked"));
    }

    public GitRemote remote() {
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
        return blob(commit, path).map(blob -> git.runForBytes("cat-file", "blob", blob.oid()));
    }

    /** The files at or below these paths. Returns all files if {@code paths} is empty. */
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
        String found = git.runWithInput(
                (commit + ":" + path + "\n").getBytes(UTF_8), "cat-file", "--batch-check", "--follow-symlinks");
        Matcher blob = Pattern.compile("([0-9a-f]+) blob (\\d+)").matcher(found);
        if (blob.matches()) {
            return Optional.of(new Blob(blob.group(1), Long.parseLong(blob.group(2))));
        }
        // Git also reports an unreadable file as missing, and treating the repository's configuration file as missing
        // would skip verification.
        if (found.endsWith(" missing")
                && !OUTSIDE_REPOSITORY.matcher(path).matches()
                && git.run("ls-tree", commit.value(), "--", path).matches("(?s)100\\d{3} blob .*")) {
            throw new GitException(GitException.Kind.OTHER, "git cannot read %s in its mirror.".formatted(path));
        }
        return Optional.empty();
    }

    /** Like {@link #read}, for a commit that we may have to fetch first. */
    public Optional<byte[]> fetchAndRead(CommitId commit, String path) {
        return remote.fetchCommit(commit) ? read(commit, path) : Optional.empty();
    }

    /** {@code from} and {@code to} are each a commit or a tree. */
    public Patch diff(TreeIsh from, TreeIsh to) {
        return new Patch(git.runForBytes(
                "diff-tree", "-r", "--patch", "--binary", "--full-index", "--no-renames", from.value(), to.value()));
    }

    public List<FileStat> stats(TreeIsh from, TreeIsh to) {
        return NUMSTAT.matcher(new String(
                        git.runForBytes("diff-tree", "-r", "--numstat", "-z", "--no-renames", from.value(), to.value()),
                        UTF_8))
                .results()
                .map(file -> new FileStat(file.group(3), lines(file.group(1)), lines(file.group(2))))
                .toList();
    }

    /** {@code from} and {@code to} are each a commit or a tree. */
    public TreeDiff treeDiff(TreeIsh from, TreeIsh to) {
        return new GitTreeReader(git).diff(from, to);
    }

    /** Lists every file of a commit or tree, and reads the wanted ones. */
    public BaseBranchFiles filesIn(CommitId commit, Predicate<String> wanted) {
        return new GitTreeReader(git).filesIn(commit, wanted);
    }

    private static int lines(String count) {
        return count.equals("-") ? 0 : Integer.parseInt(count);
    }

    /** What {@code head} adds to {@code base}, as a pull request shows it. */
    public List<FileStat> statsSinceMergeBase(CommitId base, CommitId head) {
        return stats(new CommitId(git.run("merge-base", base.value(), head.value())), head);
    }

    /** The oldest commit from {@code base} to {@code tip} whose message contains {@code line}. */
    public Optional<CommitId> findCommit(CommitId base, CommitId tip, String line) {
        return git.run("rev-list", "--reverse", "--fixed-strings", "--grep=" + line, base + ".." + tip)
                .lines()
                .findFirst()
                .map(CommitId::new);
    }

    /**
     * Reads every object, which can take minutes, so it runs without the mirror lock and other loops may fetch
     * meanwhile. A running fetch can look like damage, so damage is confirmed under the lock before the mirror is
     * discarded.
     */
    boolean isIntact() {
        if (!fsckFindsDamage()) {
            return true;
        }
        synchronized (remote) {
            return !fsckFindsDamage();
        }
    }

    private boolean fsckFindsDamage() {
        if (!Files.isDirectory(git.folder())) {
            return true;
        }
        ChildProcess.Result check = git.tryRun("fsck", "--no-dangling", "--no-progress", "--no-reflogs");
        return GitErrorClassifier.fsckFoundDamage(
                        check.exitCode(),
                        check.out().text() + "\n" + check.err().text())
                || !remote.hasAllFetchedCommits();
    }

    SubmoduleAndLfsCache submoduleAndLfsCache() {
        return submoduleAndLfsCache;
    }

    Git git() {
        return git;
    }

    /** An unused path in a folder that is emptied at each start. */
    public Path temporaryFile() {
        return worktrees.resolve(UUID.randomUUID() + ".tmp");
    }

    public Worktree checkOut(CommitId commit) {
        DiskSpace.requireRoom(worktrees);
        String name = UUID.randomUUID().toString();
        Path folder = worktrees.resolve(name);
        // A fetch or another checkout would fail on a worktree that is half created or half deleted.
        synchronized (remote) {
            git.run("worktree", "add", "--quiet", "--no-checkout", "--detach", folder.toString(), commit.value());
        }
        // Set GIT_DIR explicitly, because a program that runs in the worktree can rewrite its .git file.
        Git inside = Git.in(folder)
                .withEnvironment(Map.of("GIT_DIR", adminFolder(folder).toString(), "GIT_WORK_TREE", folder.toString()));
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
