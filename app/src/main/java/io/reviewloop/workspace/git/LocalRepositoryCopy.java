package io.reviewloop.workspace.git;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.process.ChildProcess;
import java.nio.file.Path;
import java.util.Map;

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
