package io.reviewloop.workspace;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.TreeId;
import java.nio.file.Path;
import java.util.Map;

/** One commit in a mirror of its own, for work that has no pull request. Nothing is written to where it came from. */
public record LocalCopy(Mirror mirror, CommitId commit) {
    /** A commit with no files. */
    public static LocalCopy empty(Path folder) {
        Git git = Mirrors.prepare(folder.resolve("copy.git"));
        return new LocalCopy(mirror(git, folder), commit(git, new TreeId(git.run("mktree"))));
    }

    /** The commit that is checked out there, and so none of its uncommitted or ignored files. */
    public static LocalCopy of(Path checkout, Path folder) {
        Git git = Mirrors.prepare(folder.resolve("copy.git"));
        git.run(
                "fetch",
                "--quiet",
                "--no-tags",
                "--depth=1",
                checkout.toAbsolutePath().toString(),
                "HEAD");
        return new LocalCopy(mirror(git, folder), new CommitId(git.run("rev-parse", "FETCH_HEAD")));
    }

    /**
     * The files as they are now, without the ignored ones. For a folder inside a git checkout, that is the whole
     * checkout.
     */
    public static LocalCopy ofWorkingFiles(Path files, Path folder) {
        Program.Result found = Git.in(files).attempt("rev-parse", "--show-cdup", "--verify", "--quiet", "HEAD");
        Path top = found.succeeded()
                ? files.resolve(found.out().text().lines().findFirst().orElse(""))
                : files;
        LocalCopy start = found.succeeded() ? of(top, folder) : empty(folder);
        Git git = Git.in(top)
                .with(Map.of(
                        "GIT_DIR", start.mirror().git().folder().toString(),
                        "GIT_WORK_TREE", top.toAbsolutePath().toString(),
                        "GIT_INDEX_FILE", start.mirror().temporaryFile().toString()));
        // First, so that a tracked file stays even if it matches .gitignore.
        git.run("read-tree", start.commit().value());
        git.run("add", "--all");
        return new LocalCopy(start.mirror(), commit(git, new TreeId(git.run("write-tree"))));
    }

    private static CommitId commit(Git git, TreeId tree) {
        return new CommitId(git.configured(Map.of("user.name", "ReviewLoop", "user.email", "reviewloop@localhost"))
                .run("commit-tree", tree.value(), "-m", "Local copy"));
    }

    private static Mirror mirror(Git git, Path folder) {
        return new Mirror(git, new Remote(git, git.folder().toString(), owner -> ""), folder);
    }
}
