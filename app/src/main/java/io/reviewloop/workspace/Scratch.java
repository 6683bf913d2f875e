package io.reviewloop.workspace;

import io.reviewloop.model.CommitId;
import io.reviewloop.model.Patch;
import io.reviewloop.model.Prose;
import java.util.Map;
import java.util.Optional;

/**
 * A throw-away branch on GitHub, and the branches that others make from it.
 *
 * @param start a commit made for this branch alone, so that whatever holds it was made from this branch
 */
public record Scratch(Mirror mirror, String name, CommitId start) {
    public Remote.Push push() {
        return mirror.remote().overwrite(start, name);
    }

    /** Fetches the branch and gives its tip, if it exists and was made from this one. */
    public Optional<CommitId> tipOf(String branch) {
        return mirror.remote()
                .fetchIfPresent(branch)
                // Fetching a branch that was made from this one brings the start along.
                .filter(tip -> mirror.remote().has(start)
                        && mirror.git().confirms("merge-base", "--is-ancestor", start.value(), tip.value()));
    }

    /** All that has changed since the start, but for one file. */
    public Patch changesUpTo(CommitId tip, String leftOut) {
        return new Patch(mirror.git()
                .with(Map.of("GIT_LITERAL_PATHSPECS", "0"))
                .bytes(
                        "diff-tree",
                        "-r",
                        "--patch",
                        "--binary",
                        "--full-index",
                        "--no-renames",
                        start.value(),
                        tip.value(),
                        "--",
                        ":(exclude,literal)" + leftOut));
    }

    /** Deletes this branch or one that was made from it, and no other. False if there was none to delete. */
    public boolean remove(String branch) {
        Remote.Push outcome =
                tipOf(branch).map(tip -> mirror.remote().delete(branch, tip)).orElse(null);
        if (outcome instanceof Remote.Push.Refused refused) {
            throw new GitException(
                    GitException.Kind.DENIED,
                    "GitHub refused to delete %s: %s".formatted(branch, Prose.sentence(refused.why())));
        }
        if (outcome instanceof Remote.Push.Overtaken) {
            throw new GitException(
                    GitException.Kind.UNREACHABLE, "%s moved while it was being deleted.".formatted(branch));
        }
        return outcome != null;
    }
}
