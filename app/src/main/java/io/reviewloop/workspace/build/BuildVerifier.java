package io.reviewloop.workspace.build;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.review.Decision;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.diffcheck.DiffCheck;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.SubmoduleAndLfsCheckout;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.testreport.TestResults;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.Supplier;

/** Runs a repository's commands, each time in a new checkout. The service's {@code secrets} are masked in the logs. */
public record BuildVerifier(BuildLauncher buildLauncher, Supplier<List<String>> secrets) {

    /** Is notified when each build ends. */
    public interface Listener {
        void onBuildFinished(BuildLog.Subject subject, CommitId commit, BuildResult result);
    }

    /**
     * The commits and configuration on which a pull request's changes are built.
     *
     * @param base the tip of the base branch, which supplies the repository's configuration and the URLs of submodules
     */
    public record Source(GitMirror mirror, BuildTarget target, CommitId base, CommitId head, RepositorySettings rules) {
        Source baseBranch() {
            return new Source(mirror, target.base(), base, base, rules);
        }
    }

    /** The tree after formatting, and the result of the formatter's commands. */
    record Formatted(TreeIsh tree, BuildResult result) {}

    public ChangeVerifier forChangesTo(Source source, Listener listener) {
        return new ChangeVerifier(this, source, listener);
    }

    Optional<Decision> objectionTo(Source source, TreeIsh tree) {
        return new DiffCheck(secrets).objectionTo(source.mirror().treeDiff(source.head(), tree), source.rules());
    }

    /**
     * Runs the commands on a tree, which the build's own git shows as an uncommitted change to {@code commit}.
     *
     * @throws Problem if this pull request's code may not run here
     */
    public BuildResult build(Source source, CommitId commit, TreeIsh tree, List<ShellCommand> commands) {
        return build(source, commit, tree, commands, results -> false);
    }

    /** A command that stops at its first failure is run again to its end, unless {@code isEnough} accepts its results. */
    BuildResult build(
            Source source,
            CommitId commit,
            TreeIsh tree,
            List<ShellCommand> commands,
            Predicate<TestResults> isEnough) {
        try (Worktree worktree = source.mirror().checkOut(commit, tree)) {
            worktree.detachGit(commit, tree);
            List<String> missing = SubmoduleAndLfsCheckout.checkOut(
                    worktree, tree, source.base(), source.target().fork());
            return new BuildResult(runnerIn(worktree, source, isEnough).run(commands, List.of()), missing);
        }
    }

    /** Runs the formatters, and discards their changes to files outside {@code changed}. */
    Formatted format(Source source, TreeIsh tree, List<ShellCommand> commands, List<String> changed) {
        try (Worktree worktree = source.mirror().checkOut(source.head(), tree)) {
            worktree.detachGit(source.head(), tree);
            List<String> present = changed.stream().filter(worktree::hasFile).toList();
            BuildRunner runner = runnerIn(worktree, source, results -> false);
            var result = new BuildResult(runner.run(commands, present), List.of());
            // A formatter that was stopped may have left a file half written.
            return new Formatted(runner.timedOut() ? tree : worktree.withCurrentContent(tree, present), result);
        }
    }

    private BuildRunner runnerIn(Worktree worktree, Source source, Predicate<TestResults> isEnough) {
        return new BuildRunner(buildLauncher, source.target(), worktree, secrets.get(), isEnough);
    }
}
