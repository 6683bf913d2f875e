package io.reviewloop.workspace.git;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.Patch;
import java.util.Optional;

/** A throw-away branch on GitHub. {@code start} is made only for it, so any branch with that commit came from it. */
public record ScratchBranch(GitMirror mirror, String name, CommitId start) {
    public GitRemote.PushResult push() {
        return mirror.remote().forcePush(start, name);
    }

    /** Fetches {@code branch} and returns its tip, if it exists and was created from this scratch branch. */
    public Optional<CommitId> tipOf(String branch) {
        return mirror.remote()
                .fetchIfPresent(branch)
                // Fetching a branch that was created from this one also fetches the start commit.
                .filter(tip -> mirror.remote().hasCommit(start)
                        && mirror.git().runCheck("merge-base --is-ancestor", start.value(), tip.value()));
    }

    /** All changes since the start commit, except those to one file. */
    public Patch changesUpTo(CommitId tip, String excludedPath) {
        Git git = mirror.git().withVariable("GIT_LITERAL_PATHSPECS", 0);
        String pathspec = ":(exclude,literal)" + excludedPath;
        return new Patch(git.runForBytes(GitMirror.PATCH, start.value(), tip.value(), "--", pathspec));
    }

    /** Deletes {@code branch} only if it is this branch or was created from it, and returns whether it did. */
    public boolean remove(String branch) {
        GitRemote.PushResult outcome =
                tipOf(branch).map(tip -> mirror.remote().delete(branch, tip)).orElse(null);
        if (outcome instanceof GitRemote.PushResult.Rejected rejected) {
            throw new GitException(
                    GitException.Kind.DENIED,
                    "GitHub refused to delete %s: %s".formatted(branch, TextFormat.asSentence(rejected.why())));
        }
        if (outcome instanceof GitRemote.PushResult.BranchMoved) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE, "%s moved while it was being deleted.".formatted(branch));
        }
        return outcome != null;
    }
}
