package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.Patch;

/** Checks that an external worker's patch applies to a commit. No part of the patch is written as a file. */
public final class ExternalPatchValidator {
    private ExternalPatchValidator() {}

    /** Returns the same change in git's own format, or throws a {@link Problem} with git's reason. */
    public static Patch validate(GitMirror mirror, CommitId commit, String diff) {
        // The task may have been created from another node's mirror.
        if (!mirror.remote().fetchCommit(commit)) {
            throw Problem.conflict(
                    "The commit %s can no longer be fetched. Release the task, and claim the loop's next one."
                            .formatted(commit.abbreviated()));
        }
        // Shells and models drop the final line break, and git reports a patch without it as corrupt.
        byte[] patch = (diff.endsWith("\n") ? diff : diff + "\n").getBytes(UTF_8);
        return mirror.diff(commit, mirror.editTree(commit, git -> apply(git, patch, commit)));
    }

    private static void apply(Git git, byte[] patch, CommitId commit) {
        ChildProcess.Result applied = git.tryRun(patch, "apply --cached --whitespace=nowarn");
        if (applied.succeeded()) {
            return;
        }
        String errors = applied.err().text();
        if (GitErrorClassifier.isInfrastructureFailure(applied.exitCode(), errors)) {
            throw Git.failure("apply", applied);
        }
        String reason = TextFormat.asSentence(TextFormat.truncate(TextFormat.oneLine(errors), 600));
        throw new Problem(
                Problem.Kind.REFUSED,
                "The patch does not apply to %s. git says: %s Make it with `git add --all && git diff --cached --binary %s`, and answer again; your claim stands."
                        .formatted(commit.abbreviated(), reason, commit));
    }
}
