package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.TreeId;
import java.nio.file.Path;
import java.util.Map;

/** Tries a patch from outside on a commit. It uses an index of its own, so nothing of the patch becomes a file. */
public final class PatchTrial {
    private PatchTrial() {}

    /** Gives the same change as git itself writes it, or a {@link Problem} with git's reason. */
    public static Patch on(Mirror mirror, CommitId commit, String diff) {
        // The task may come from another node's mirror.
        if (!mirror.remote().fetchCommit(commit)) {
            throw Problem.conflict(
                    "The commit %s can no longer be fetched. Release the task, and claim the loop's next one."
                            .formatted(commit.abbreviated()));
        }
        Path index = mirror.temporaryFile();
        Git git = mirror.git().with(Map.of("GIT_INDEX_FILE", index.toString()));
        try {
            git.run("read-tree", commit.value());
            // Shells and models drop the last line end, without which git calls a patch corrupt.
            Program.Result applied = git.attempt(
                    (diff.endsWith("\n") ? diff : diff + "\n").getBytes(UTF_8),
                    "apply",
                    "--cached",
                    "--whitespace=nowarn");
            if (!applied.succeeded()) {
                if (GitErrors.isOwnFailure(applied.exitCode(), applied.err().text())) {
                    throw Git.failure("apply", applied);
                }
                throw new Problem(
                        Problem.Kind.REFUSED,
                        "The patch does not apply to %s. git says: %s Make it with `git add --all && git diff --cached --binary %s`, and answer again; your claim stands."
                                .formatted(
                                        commit.abbreviated(),
                                        Prose.sentence(Prose.clip(
                                                Prose.oneLine(applied.err().text()), 600)),
                                        commit));
            }
            return mirror.diff(commit, new TreeId(git.run("write-tree")));
        } finally {
            Worktree.delete(index);
        }
    }
}
