package io.reviewloop.workspace;

import io.reviewloop.model.CommitId;

/** A branch on GitHub, whose commits are fetched into a mirror. */
public record Branch(Remote remote, String name) {
    /** Fetches it, and gives its tip. */
    public CommitId fetch() {
        return remote.fetch(name);
    }

    /** Makes sure of one of its commits, which may have been force-pushed away since. */
    public void require(CommitId commit) {
        if (!remote.fetchUnlessKnown(name, commit).equals(commit) && !remote.fetchCommit(commit)) {
            throw new GitException(
                    GitException.Kind.OTHER,
                    "GitHub no longer has commit %s of %s.".formatted(commit.abbreviated(), name));
        }
    }

    /** Like {@link #require}, for a commit that GitHub may have let go of. */
    public boolean retrieve(CommitId commit) {
        return remote.fetchCommit(commit);
    }

    /** The API can lag behind git. A proof for the head that it still shows would be false, and a request wasted. */
    public void confirmAt(CommitId shown) {
        CommitId tip = fetch();
        if (!tip.equals(shown)) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE,
                    "The branch is at %s, and GitHub still shows the pull request at %s."
                            .formatted(tip.abbreviated(), shown.abbreviated()));
        }
    }

    public Remote.Push push(CommitId commit, CommitId parent) {
        return remote.push(commit, parent, name);
    }
}
