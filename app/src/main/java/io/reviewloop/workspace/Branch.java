package io.reviewloop.workspace;

import io.reviewloop.model.Prose;

/** A branch on GitHub, whose commits are fetched into a mirror. */
public record Branch(Remote remote, String name) {
    /** Fetches it, and gives its tip. */
    public String fetch() {
        return remote.fetch(name);
    }

    /** Makes sure of one of its commits, which may have been force-pushed away since. */
    public void require(String commit) {
        if (!remote.fetchUnlessKnown(name, commit).equals(commit) && !remote.fetchCommit(commit)) {
            throw new GitException(
                    GitException.Kind.OTHER,
                    "GitHub no longer has commit %s of %s.".formatted(Prose.shortOid(commit), name));
        }
    }

    /** Like {@link #require}, for a commit that GitHub may have let go of. */
    public boolean retrieve(String commit) {
        return remote.fetchCommit(commit);
    }

    /** The API can lag behind git. A proof for the head that it still shows would be false, and a request wasted. */
    public void confirmAt(String shown) {
        String tip = fetch();
        if (!tip.equals(shown)) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE,
                    "The branch is at %s, and GitHub still shows the pull request at %s."
                            .formatted(Prose.shortOid(tip), Prose.shortOid(shown)));
        }
    }

    public Remote.Push push(String commit, String parent) {
        return remote.push(commit, parent, name);
    }
}
