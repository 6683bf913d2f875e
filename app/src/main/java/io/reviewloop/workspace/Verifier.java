package io.reviewloop.workspace;

import io.reviewloop.model.BuildLog;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.Decision;
import io.reviewloop.model.RepositoryRules;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.model.TreeDiff;
import io.reviewloop.model.TreeIsh;
import java.util.List;
import java.util.Optional;
import java.util.function.Supplier;

/** Runs a repository's own commands, each time in a new checkout of exactly the tree under test. */
public final class Verifier {
    /** The diff check. */
    public interface Guard {
        Optional<Decision> objectionTo(TreeDiff diff, RepositoryRules rules);
    }

    /** Is told of each build as it ends. */
    public interface Listener {
        void built(BuildLog.Subject subject, CommitId commit, BuildResult result);
    }

    /**
     * What a pull request's changes are built on.
     *
     * @param base the tip of the base branch, from which the rules and the addresses of submodules come
     */
    public record Source(Mirror mirror, BuildTarget target, CommitId base, CommitId head, RepositoryRules rules) {
        Source baseBranch() {
            return new Source(mirror, target.base(), base, base, rules);
        }
    }

    /** The tree that the formatter left, and how it ran. */
    record Formatted(TreeIsh tree, BuildResult result) {}

    private final Builds builds;
    private final Guard guard;
    private final Supplier<List<String>> secrets;

    /** {@code secrets} are the service's own, which no log may show. */
    public Verifier(Builds builds, Guard guard, Supplier<List<String>> secrets) {
        this.builds = builds;
        this.guard = guard;
        this.secrets = secrets;
    }

    public Builds builds() {
        return builds;
    }

    public ChangeVerifier forChangesTo(Source source, Listener listener) {
        return new ChangeVerifier(this, source, listener);
    }

    Optional<Decision> objectionTo(Source source, TreeIsh tree) {
        return guard.objectionTo(source.mirror().inspect(source.head(), tree), source.rules());
    }

    /**
     * Runs the commands on a tree, which the build's own git shows as an uncommitted change to {@code commit}.
     *
     * @throws Problem if this pull request's code may not run here
     */
    public BuildResult build(Source source, CommitId commit, TreeIsh tree, List<ShellCommand> commands) {
        try (Worktree worktree = source.mirror().checkOut(commit)) {
            worktree.prepareForBuild(commit, tree);
            List<String> missing = LinkedContent.checkOut(
                    worktree, tree, source.base(), source.target().fork());
            return new BuildResult(runnerIn(worktree, source).run(commands, List.of()), missing);
        }
    }

    /** What the formatter does to other files than {@code changed} is dropped. */
    Formatted format(Source source, TreeIsh tree, List<ShellCommand> commands, List<String> changed) {
        try (Worktree worktree = source.mirror().checkOut(source.head())) {
            worktree.prepareForBuild(source.head(), tree);
            List<String> present = changed.stream().filter(worktree::hasFile).toList();
            BuildRunner runner = runnerIn(worktree, source);
            var result = new BuildResult(runner.run(commands, present), List.of());
            // A formatter that was stopped may have left a file half written.
            return new Formatted(runner.timedOut() ? tree : worktree.withCurrentContent(tree, present), result);
        }
    }

    private BuildRunner runnerIn(Worktree worktree, Source source) {
        return new BuildRunner(builds, source.target(), worktree, secrets.get());
    }
}
