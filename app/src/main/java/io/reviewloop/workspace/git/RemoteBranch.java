package io.reviewloop.workspace.git;

import io.reviewloop.platform.ids.CommitId;

/** A branch on GitHub, whose commits are fetched into a mirror. */
public record RemoteBranch(GitRemote remote, String name) {
    public CommitId fetch() {
        return remote.fetch(name);
    }

    /** Makes sure that the mirror has a commit of this branch, even if a force-push has since removed it. */
    public void requireCommit(CommitId commit) {
        if (!remote.fetchUnlessKnown(name, commit).equals(commit) && !remote.fetchCommit(commit)) {
            throw new GitException("GitHub no longer has commit %s of %s.".formatted(commit.abbreviated(), name));
        }
    }

    /** Like {@link #requireCommit}, but returns false if GitHub no longer has the commit. */
    public boolean tryFetchCommit(CommitId commit) {
        return remote.fetchCommit(commit);
    }

    public GitRemote.PushResult push(CommitId commit, CommitId parent) {
        return remote.push(commit, parent, name);
    }
}
