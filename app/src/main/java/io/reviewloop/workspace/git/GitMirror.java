package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.platform.process.DiskSpace;
import io.reviewloop.workspace.BaseBranchFiles;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.Patch;
import io.reviewloop.workspace.TreeDiff;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.apache.commons.codec.digest.DigestUtils;

/** The local bare copy of a repository's git objects. */
public final class GitMirror {
    private static final Pattern NUMSTAT = Pattern.compile("(\\d+|-)\t(\\d+|-)\t([^\0]+)\0");

    private static final Pattern BLOB = Pattern.compile("([0-9a-f]+) blob (\\d+)");
    private static final Pattern OUTSIDE_REPOSITORY = Pattern.compile("(?s)|/.*|(.*/)?\\.\\.(/.*)?");

    private static final int MAX_CACHED_BYTES = 8 << 20;
    private static final int BYTES_PER_ENTRY = 4096;
    private static final int MAX_PATCHED_TREES = 200;
    private static final int MAX_SMALL_DIFFS = 50;
    private static final int MAX_LISTED_FILES = 20_000;

    static final String PATCH = "diff-tree -r --patch --binary --full-index --no-renames";

    private final Git git;
    private final GitRemote remote;
    private final Path worktrees;
    private final SubmoduleAndLfsCache cache;

    private final Cache<List<String>, byte[]> reads = Caffeine.newBuilder()
            .maximumWeight(MAX_CACHED_BYTES)
            .<List<String>, byte[]>weigher((key, output) -> BYTES_PER_ENTRY + output.length)
            .softValues()
            .build();

    private final Cache<List<TreeIsh>, Optional<SmallDiff>> smallDiffs =
            Caffeine.newBuilder().maximumSize(MAX_SMALL_DIFFS).softValues().build();

    private final Cache<TreeIsh, TreeListing> listings = Caffeine.newBuilder()
            .maximumWeight(MAX_LISTED_FILES)
            .<TreeIsh, TreeListing>weigher(
                    (tree, listing) -> 1 + listing.entries().size())
            .softValues()
            .build();

    /** The trees that patches were made from. Entries expire, because git deletes old trees that no commit has. */
    private final Cache<List<String>, TreeId> patchedTrees = Caffeine.newBuilder()
            .maximumSize(MAX_PATCHED_TREES)
            .expireAfterWrite(Duration.ofHours(1))
            .build();

    GitMirror(Git git, GitRemote remote, Path worktrees) {
        this.git = git;
        this.remote = remote;
        this.worktrees = worktrees;
        this.cache = new SubmoduleAndLfsCache(git.folder().resolve("linked"));
    }

    public GitRemote remote() {
        return remote;
    }

    public GitLog log() {
        return new GitLog(this);
    }

    /**
     * Caches a read that depends only on object ids, whose content never changes. Fixers that ask at the same time share
     * one process. A failure is not cached.
     */
    private byte[] cached(List<String> key, Supplier<byte[]> read) {
        return reads.get(key, missing -> read.get());
    }

    /** Runs a git command that only reads objects by their ids, unless its output is cached. */
    String query(String... arguments) {
        return new String(queryBytes(arguments), UTF_8);
    }

    private byte[] queryBytes(String... arguments) {
        return cached(List.of(arguments), () -> git.runForBytes(arguments)).clone();
    }

    public Optional<Long> sizeOf(TreeIsh commit, String path) {
        return blob(commit, path).map(blob -> Long.valueOf(blob.group(2)));
    }

    public Optional<byte[]> read(TreeIsh commit, String path) {
        return blob(commit, path).map(blob -> queryBytes("cat-file blob", blob.group(1)));
    }

    /** The text that GitHub shows for this path, so no symbolic link is followed. Empty if it is larger than the limit. */
    public Optional<String> textAt(CommitId commit, String path, long maxBytes) {
        // Git also reports an unreadable file as missing, so only a file that was found is cached.
        byte[] found = reads.get(List.of("cat-file --batch-check", commit.value(), path), missing -> {
            String answer = git.runWithInput((commit + ":" + path + "\n").getBytes(UTF_8), "cat-file --batch-check");
            return BLOB.matcher(answer).matches() ? answer.getBytes(UTF_8) : null;
        });
        return Optional.ofNullable(found)
                .map(answer -> BLOB.matcher(new String(answer, UTF_8)))
                .filter(blob -> blob.matches() && Long.parseLong(blob.group(2)) <= maxBytes)
                .map(blob -> query("cat-file blob", blob.group(1)));
    }

    /** The files at or below these paths. Returns all files if {@code paths} is empty. */
    public List<String> filesAt(TreeIsh commit, List<String> paths) {
        String[] arguments = Stream.concat(Stream.of("ls-tree -r -z --name-only", commit.value(), "--"), paths.stream())
                .toArray(String[]::new);
        return knownListing(commit)
                .flatMap(listing -> listing.pathsAt(paths))
                .orElseGet(() -> Git.splitAtNul(query(arguments)));
    }

    private Optional<TreeListing> knownListing(TreeIsh commit) {
        return Optional.ofNullable(listings.getIfPresent(commit));
    }

    /** The match's groups are the file's object id and its size. */
    private Optional<Matcher> blob(TreeIsh commit, String path) {
        List<String> key = List.of(commit.value(), path);
        byte[] found = cached(key, () -> describe(commit, path).getBytes(UTF_8));
        return Optional.of(BLOB.matcher(new String(found, UTF_8))).filter(Matcher::matches);
    }

    private String describe(TreeIsh commit, String path) {
        Optional<TreeListing> listing = knownListing(commit).filter(known -> known.canAnswerFor(path));
        if (listing.isPresent()) {
            return listing.get()
                    .find(path)
                    .map(file -> file.oid() + " blob " + file.size())
                    .orElse("missing");
        }
        String found = git.runWithInput(
                (commit + ":" + path + "\n").getBytes(UTF_8), "cat-file --batch-check --follow-symlinks");
        // Git also reports an unreadable file as missing, and treating the repository's configuration file as missing
        // would skip verification.
        if (found.endsWith(" missing")
                && !OUTSIDE_REPOSITORY.matcher(path).matches()
                && git.run("ls-tree", commit.value(), "--", path).matches("(?s)100\\d{3} blob .*")) {
            throw new GitException("git cannot read %s in its mirror.".formatted(path));
        }
        return found;
    }

    /** Like {@link #read}, for a commit that may have to be fetched first. */
    public Optional<byte[]> fetchAndRead(CommitId commit, String path) {
        return remote.fetchCommit(commit) ? read(commit, path) : Optional.empty();
    }

    public Patch diff(TreeIsh from, TreeIsh to) {
        Patch patch = knownSmallDiff(from, to)
                .map(SmallDiff::patch)
                .orElseGet(() -> new Patch(queryBytes(PATCH, from.value(), to.value())));
        if (to instanceof TreeId tree && !patch.isEmpty()) {
            patchedTrees.put(patchKey(from, patch), tree);
        }
        return patch;
    }

    Optional<SmallDiff> smallDiff(TreeIsh from, TreeIsh to) {
        return smallDiffs.get(List.of(from, to), missing -> SmallDiff.read(git, from, to));
    }

    /** Starts no process, for callers whose diffs are often large. */
    private Optional<SmallDiff> knownSmallDiff(TreeIsh from, TreeIsh to) {
        return Objects.requireNonNullElse(smallDiffs.getIfPresent(List.of(from, to)), Optional.empty());
    }

    /** Applies the patch to {@code base} and returns the tree, or empty after a conflict. Other failures throw. */
    public Optional<TreeId> apply(TreeIsh base, Patch patch) {
        return knownResultOf(base, patch).or(() -> apply(base, patch.bytes(), "--3way"));
    }

    /** Applies patches to different files of {@code base} at once. Empty if one does not fit exactly. */
    public Optional<TreeId> applyTogether(TreeIsh base, List<Patch> patches) {
        var all = new ByteArrayOutputStream();
        patches.forEach(patch -> all.writeBytes(patch.bytes()));
        return apply(base, all.toByteArray(), "--no-3way");
    }

    private Optional<TreeId> apply(TreeIsh base, byte[] patch, String merge) {
        return withIndexOf(base, staging -> {
            ChildProcess.Result applied = staging.tryRun(patch, "apply --cached --whitespace=nowarn", merge);
            if (applied.succeeded()) {
                return Optional.of(new TreeId(staging.run("write-tree")));
            }
            if (GitErrorClassifier.isConflict(applied.exitCode(), applied.err().text())) {
                return Optional.empty();
            }
            throw Git.failure("apply", applied);
        });
    }

    /** The result of applying the patch to {@code base}, if {@link #diff} recently made this patch from that base. */
    Optional<TreeId> knownResultOf(TreeIsh base, Patch patch) {
        return Optional.ofNullable(patchedTrees.getIfPresent(patchKey(base, patch)));
    }

    private static List<String> patchKey(TreeIsh base, Patch patch) {
        return List.of(base.value(), DigestUtils.sha256Hex(patch.bytes()));
    }

    public List<FileStat> stats(TreeIsh from, TreeIsh to) {
        String numstat = knownSmallDiff(from, to)
                .map(SmallDiff::numstat)
                .orElseGet(() -> query("diff-tree -r --numstat -z --no-renames", from.value(), to.value()));
        return NUMSTAT.matcher(numstat)
                .results()
                .map(file -> new FileStat(file.group(3), lines(file.group(1)), lines(file.group(2))))
                .toList();
    }

    public TreeDiff treeDiff(TreeIsh from, TreeIsh to) {
        var reader = new GitTreeReader(git);
        return smallDiff(from, to)
                .filter(small -> !small.hasBinaryFile())
                .map(small -> reader.diff(from, to, small))
                .orElseGet(() -> reader.diff(from, to));
    }

    /** Lists every file of a commit. Unless there are very many, later questions about its paths start no process. */
    public TreeListing list(CommitId commit) {
        return listings.get(commit, missing -> new GitTreeReader(git).list(commit));
    }

    /** Names every listed file, and reads the wanted ones. */
    public BaseBranchFiles filesIn(TreeListing listing, Predicate<String> wanted) {
        return new GitTreeReader(git).filesIn(listing, wanted);
    }

    private static int lines(String count) {
        return count.equals("-") ? 0 : Integer.parseInt(count);
    }

    /** What {@code head} adds to {@code base}, as a pull request shows it. */
    public List<FileStat> statsSinceMergeBase(CommitId base, CommitId head) {
        String mergeBase = query("merge-base", base.value(), head.value()).strip();
        return stats(new CommitId(mergeBase), head);
    }

    /** The pull request's diff, for reading only. Empty if it is more than git's output may hold. */
    public String readableDiffSinceMergeBase(CommitId base, CommitId head) {
        return new String(diffSinceMergeBase("--patch", base, head, head), UTF_8);
    }

    /** What {@code tree}, an edit of {@code head}, adds to {@code base}. Empty if it is more than git's output may hold. */
    public Patch diffSinceMergeBase(CommitId base, CommitId head, TreeIsh tree) {
        return new Patch(diffSinceMergeBase("--patch --unified=0 --full-index", base, head, tree));
    }

    private byte[] diffSinceMergeBase(String format, CommitId base, CommitId head, TreeIsh tree) {
        String mergeBase = query("merge-base", base.value(), head.value()).strip();
        String[] command = {"diff-tree -r --find-renames " + format, mergeBase, tree.value()};
        return cached(List.of(command), () -> {
            ChildProcess.Result diff = git.tryRun(command);
            if (diff.out().overflowed()) {
                return new byte[0];
            }
            if (!diff.succeeded()) {
                throw Git.failure("diff-tree", diff);
            }
            return diff.out().bytes();
        });
    }

    /** The oldest commit from {@code base} to {@code tip} whose message contains {@code line}. */
    public Optional<CommitId> findCommit(CommitId base, CommitId tip, String line) {
        String commits = query("rev-list --reverse --fixed-strings", "--grep=" + line, base + ".." + tip);
        return commits.lines().findFirst().map(CommitId::new);
    }

    /** This takes minutes, so it holds no lock. A running fetch can look like damage, so a locked run confirms it. */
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
        ChildProcess.Result check = git.tryRun("fsck --no-dangling --no-progress --no-reflogs");
        String output = check.out().text() + "\n" + check.err().text();
        return GitErrorClassifier.fsckFoundDamage(check.exitCode(), output) || !remote.hasAllFetchedCommits();
    }

    SubmoduleAndLfsCache cache() {
        return cache;
    }

    Git git() {
        return git;
    }

    /** An unused path in a folder that is emptied at each start. */
    public Path temporaryFile() {
        return worktrees.resolve(UUID.randomUUID() + ".tmp");
    }

    /** Edits {@code base} in a temporary index, without a worktree, and returns the resulting tree. */
    TreeId editTree(TreeIsh base, Consumer<Git> edit) {
        return withIndexOf(base, staging -> {
            edit.accept(staging);
            return new TreeId(staging.run("write-tree"));
        });
    }

    private <T> T withIndexOf(TreeIsh base, Function<Git, T> work) {
        Path index = temporaryFile();
        try {
            Git staging = git.withVariable("GIT_INDEX_FILE", index);
            staging.run("read-tree", base.value());
            return work.apply(staging);
        } finally {
            Worktree.delete(index);
        }
    }

    /** Returns the tree with a regular file of this content at the path. */
    public TreeId withFile(TreeIsh tree, String path, byte[] content) {
        String entry = "100644 %s\t%s\0".formatted(git.runWithInput(content, "hash-object -w --stdin"), path);
        return editTree(tree, staging -> staging.runWithInput(entry.getBytes(UTF_8), "update-index -z --index-info"));
    }

    public Worktree checkOut(CommitId commit) {
        return checkOut(commit, commit);
    }

    /** Checks out the files of {@code tree}, as an uncommitted change to {@code commit}. */
    public Worktree checkOut(CommitId commit, TreeIsh tree) {
        DiskSpace.requireRoom(worktrees);
        Path folder = worktrees.resolve(UUID.randomUUID().toString());

        // Set GIT_DIR explicitly, because a program that runs in the worktree can rewrite its .git file.
        var worktree =
                new Worktree(this, folder, git.withWorkTree(folder).withVariable("GIT_DIR", adminFolder(folder)));
        try {
            // A fetch would fail on a worktree whose commit is missing, or that is half created or half deleted.
            String head = remote.hasFetched(commit) ? commit + "\n" : query("rev-parse --verify", commit + "^{commit}");
            synchronized (remote) {
                addEmptyWorktree(folder, head);
            }
            worktree.restore(tree);
        } catch (RuntimeException e) {
            worktree.close();
            throw e;
        }
        return worktree;
    }

    /** Writes the files that {@code git worktree add --no-checkout --detach} would, which saves two processes. */
    private void addEmptyWorktree(Path folder, String head) {
        try {
            Path admin = Files.createDirectories(adminFolder(folder)).toRealPath();
            Path link = Files.createDirectories(folder).toRealPath().resolve(".git");
            Files.writeString(admin.resolve("HEAD"), head);
            Files.writeString(admin.resolve("commondir"), "../..\n");
            Files.writeString(admin.resolve("gitdir"), link + "\n", Git.PATH_CHARSET);
            Files.writeString(link, "gitdir: " + admin + "\n", Git.PATH_CHARSET);
        } catch (IOException e) {
            DiskSpace.throwIfFull(git.folder());
            DiskSpace.throwIfFull(worktrees);
            throw new GitException("A worktree could not be added to the mirror: " + e);
        }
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
