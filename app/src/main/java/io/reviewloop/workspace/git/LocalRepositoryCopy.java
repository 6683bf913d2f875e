package io.reviewloop.workspace.git;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.process.ChildProcess;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Optional;

/** One commit in its own mirror, for work that has no pull request. The source repository is never written to. */
public record LocalRepositoryCopy(GitMirror mirror, CommitId commit) {
    public static LocalRepositoryCopy empty(Path folder) {
        Git git = GitMirrorManager.prepare(folder.resolve("copy.git"));
        return new LocalRepositoryCopy(mirror(git, folder), commit(git, new TreeId(git.run("mktree"))));
    }

    /** Copies the commit that is checked out in {@code checkout}, without uncommitted or ignored files. */
    public static LocalRepositoryCopy of(Path checkout, Path folder) {
        Git git = GitMirrorManager.prepare(folder.resolve("copy.git"));
        git.run("fetch --quiet --no-tags --depth=1", checkout.toAbsolutePath().toString(), "HEAD");
        return new LocalRepositoryCopy(mirror(git, folder), new CommitId(git.run("rev-parse FETCH_HEAD")));
    }

    /** Returns the tree of a commit. Throws if the folder is not the top of a repository, which may be a bare one. */
    public static Optional<TreeId> findTree(Path repository, String revision) {
        Git git = Git.in(repository).withVariable("GIT_NO_LAZY_FETCH", 1);
        // Git would otherwise use a repository that merely contains the folder.
        git = git.withVariable("GIT_DIR", Files.exists(repository.resolve(".git")) ? ".git" : ".");
        String[] command = {"rev-parse --verify --quiet --end-of-options", revision + "^{commit}^{tree}"};
        return git.runCheck(command) ? Optional.of(new TreeId(git.run(command))) : Optional.empty();
    }

    /** Copies a tree without its commit, whose message and parents could tell a judge the answer. */
    public static LocalRepositoryCopy ofTree(Path repository, TreeId tree, Path folder) {
        Git git = GitMirrorManager.prepare(folder.resolve("copy.git"));
        git.withVariable("GIT_NO_LAZY_FETCH", 1)
                .run(
                        "fetch --quiet --no-tags --no-write-fetch-head",
                        repository.toAbsolutePath().toString(),
                        tree.value());
        // A fixed date gives the same tree the same commit id, so that two evaluations get the same prompts.
        Git undated = git.withEnvironment(Map.of("GIT_AUTHOR_DATE", "@0 +0000", "GIT_COMMITTER_DATE", "@0 +0000"));
        return new LocalRepositoryCopy(mirror(git, folder), commit(undated, tree));
    }

    /** Copies the working files, except ignored ones. A folder inside a git checkout stands for the whole checkout. */
    public static LocalRepositoryCopy ofWorkingFiles(Path files, Path folder) {
        ChildProcess.Result found = Git.in(files).tryRun("rev-parse --show-cdup --verify --quiet HEAD");
        Path top = found.succeeded()
                ? files.resolve(found.out().text().lines().findFirst().orElse(""))
                : files;
        LocalRepositoryCopy start = found.succeeded() ? of(top, folder) : empty(folder);
        GitMirror mirror = start.mirror();
        Git git =
                mirror.git().withWorkTree(top.toAbsolutePath()).withVariable("GIT_INDEX_FILE", mirror.temporaryFile());
        // Read the tree first, so that a tracked file is kept even if it matches .gitignore.
        git.run("read-tree", start.commit().value());
        git.run("add --all");
        return new LocalRepositoryCopy(mirror, commit(git, new TreeId(git.run("write-tree"))));
    }

    private static CommitId commit(Git git, TreeId tree) {
        return new CommitId(git.withConfig(Map.of("user.name", "ReviewLoop", "user.email", "reviewloop@localhost"))
                .run("commit-tree", tree.value(), "-m", "Local copy"));
    }

    private static GitMirror mirror(Git git, Path folder) {
        return new GitMirror(git, new GitRemote(git, git.folder().toString(), owner -> ""), folder);
    }
}
