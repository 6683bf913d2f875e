package io.reviewloop.workspace;

import java.nio.file.Path;
import java.util.Map;

/** One commit in a mirror of its own, for work that has no pull request. Nothing is written to where it came from. */
public record LocalCopy(Mirror mirror, String commit) {
    /** A commit with no files. */
    public static LocalCopy empty(Path folder) {
        Git git = Mirrors.prepare(folder.resolve("copy.git"));
        String commit = git.configured(Map.of("user.name", "ReviewLoop", "user.email", "reviewloop@localhost"))
                .run("commit-tree", git.run("mktree"), "-m", "Nothing");
        return new LocalCopy(mirror(git, folder), commit);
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
        return new LocalCopy(mirror(git, folder), git.run("rev-parse", "FETCH_HEAD"));
    }

    private static Mirror mirror(Git git, Path folder) {
        return new Mirror(git, new Remote(git, git.folder().toString(), owner -> ""), folder);
    }
}
