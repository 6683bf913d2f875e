package io.reviewloop.workspace;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.BuildLog.Subject;
import io.reviewloop.model.Commands;
import io.reviewloop.model.Decision;
import io.reviewloop.model.FileStat;
import io.reviewloop.model.LogExcerpt;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.model.TreeIsh;
import io.reviewloop.model.Verification;
import io.reviewloop.model.Verification.Gap;
import io.reviewloop.workspace.BuildComparison.Blame;
import io.reviewloop.workspace.BuildComparison.Failure;
import io.reviewloop.workspace.BuildResult.CommandResult;
import io.reviewloop.workspace.BuildResult.Status;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Checks, formats and verifies changes to one head. It remembers its builds, so that no tree is built twice. */
public final class ChangeVerifier {
    private static final int EXCERPT_LENGTH = 8000;

    public sealed interface Outcome {
        /**
         * The change made no command fail, as far as can be told.
         *
         * @param tree as the formatter left it
         * @param stillFailing set if the build fails with and without the change, in a way that a better fix might end
         */
        record Acceptable(
                TreeIsh tree,
                Verification verification,
                String log,
                @Nullable StillFailing stillFailing) implements Outcome {}

        /** The change made this command fail. */
        record Failed(String command, String log) implements Outcome {}

        /** The diff check objects to the tree, as it was given or as the formatter left it. */
        record Stopped(Decision why) implements Outcome {}
    }

    /** {@code unchanged} says that the build printed the same as it did without the change. */
    public record StillFailing(String log, boolean unchanged) {}

    private final Verifier verifier;
    private final Verifier.Source source;
    private final Verifier.Listener listener;
    private final Map<String, BuildResult> builds = new HashMap<>();
    private final Map<String, Verifier.Formatted> formatted = new HashMap<>();

    /** Commands that some change has made fail. They run for later ones too, as the culprit may lie in another project. */
    private final Set<ShellCommand> broken = new HashSet<>();

    ChangeVerifier(Verifier verifier, Verifier.Source source, Verifier.Listener listener) {
        this.verifier = verifier;
        this.source = source;
        this.listener = listener;
    }

    public Outcome verify(TreeIsh tree) {
        return verify(tree, source.head());
    }

    /** A failure is compared with {@code before}: the head, or the head with the edits that have been accepted. */
    public Outcome verify(TreeIsh tree, TreeIsh before) {
        // Edits that are each harmless can add up to a link that leaves the worktree.
        Optional<Decision> objection = verifier.objectionTo(source, tree);
        if (objection.isPresent()) {
            return new Outcome.Stopped(objection.get());
        }
        if (verifier.builds().placementOf(source.target()).leavesToChecks()) {
            var gap = new Gap(Gap.Cause.NOT_BUILT, List.of());
            return new Outcome.Acceptable(
                    tree, Verification.withoutBuild(Verification.Result.INCOMPLETE, gap), "", null);
        }
        List<String> changed = changedIn(tree);
        if (verifier.builds().needsBaseBuild(source.target())) {
            run(Subject.BASE, source.base(), covering(source.rules().commands().verify(), changed));
        }
        List<ShellCommand> formatters = covering(source.rules().commands().format(), changed);
        if (formatters.stream().allMatch(command -> command.role() == ShellCommand.Role.SETUP)) {
            return build(tree, before, changed);
        }
        Verifier.Formatted result = format(tree, formatters, changed);
        return brokenFormatter(result, before, changed)
                .or(() -> Optional.of(result.tree())
                        .filter(other -> !other.equals(tree))
                        .flatMap(other -> verifier.objectionTo(source, other))
                        .map(Outcome.Stopped::new))
                .orElseGet(() -> build(result.tree(), before, changed));
    }

    private Verifier.Formatted format(TreeIsh tree, List<ShellCommand> commands, List<String> changed) {
        return formatted.computeIfAbsent(tree.value() + changed, key -> {
            Verifier.Formatted result = verifier.format(source, tree, commands, changed);
            listener.built(Subject.FORMAT, source.head(), result.result());
            return result;
        });
    }

    /** Only one that the repository's file names counts. Discovered ones, such as pre-commit, fail whenever they rewrite. */
    private Optional<Outcome> brokenFormatter(Verifier.Formatted after, TreeIsh before, List<String> changed) {
        List<ShellCommand> commands =
                after.result().commands().stream().map(CommandResult::command).toList();
        return after.result().with(Status.FAILED).stream()
                .filter(failed -> failed.command().comesFromRepositoryFile())
                .findFirst()
                .filter(failed -> format(before, commands, changed).result().passed())
                .map(failed -> new Outcome.Failed(failed.command().label(), excerptOf(Stream.of(failed))));
    }

    private Outcome build(TreeIsh tree, TreeIsh before, List<String> changed) {
        Commands all = source.rules().commands();
        List<ShellCommand> commands = all.verify().stream()
                .filter(command -> command.coversAny(changed) || broken.stream().anyMatch(command::sharesJobWith))
                .toList();
        BuildResult after = run(Subject.CHANGE, tree, commands);
        BuildComparison comparison =
                BuildComparison.of(after.passed() ? after : run(Subject.HEAD, before, commands), after);
        List<Failure> caused = comparison.blamedOn(Blame.CHANGE);
        if (!caused.isEmpty()) {
            caused.forEach(failure -> broken.add(failure.after().command()));
            return new Outcome.Failed(
                    caused.get(0).after().command().label(),
                    excerptOf(caused.stream().map(Failure::after)));
        }
        return new Outcome.Acceptable(
                tree,
                VerificationSummary.of(all, changed, after, comparison),
                LogExcerpt.of(after.log(), EXCERPT_LENGTH),
                stillFailing(comparison, commands));
    }

    /** The reported bug is often what fails the build. It is not, for a failure that the base branch has too. */
    private @Nullable StillFailing stillFailing(BuildComparison comparison, List<ShellCommand> commands) {
        List<Failure> open = Stream.concat(
                        comparison.blamedOn(Blame.UNKNOWN).stream().filter(failure -> !isAsOnBase(failure, commands)),
                        comparison.blamedOn(Blame.OLD_TESTS).stream()
                                .filter(failure -> !failsOnBase(failure.after(), commands)))
                .toList();
        return open.isEmpty()
                ? null
                : new StillFailing(
                        excerptOf(open.stream().map(Failure::after)),
                        open.stream().allMatch(Failure::looksUnchanged));
    }

    /** A command that fails without a word, such as grep -q, may do so for a different reason each time. */
    private boolean isAsOnBase(Failure failure, List<ShellCommand> commands) {
        return failure.looksUnchanged()
                && failure.after().output().lines().count() > 1
                && run(Subject.BASE, source.base(), commands)
                        .of(failure.after().command())
                        .filter(onBase -> BuildComparison.printTheSame(onBase, failure.after()))
                        .isPresent();
    }

    private boolean failsOnBase(CommandResult failed, List<ShellCommand> commands) {
        return run(Subject.BASE, source.base(), commands)
                .of(failed.command())
                .map(CommandResult::tests)
                .filter(onBase -> onBase.failedTests()
                        .containsAll(requireNonNull(failed.tests()).failedTests()))
                .isPresent();
    }

    private BuildResult run(Subject subject, TreeIsh tree, List<ShellCommand> commands) {
        if (commands.isEmpty()) {
            return new BuildResult(List.of(), List.of());
        }
        return builds.computeIfAbsent(tree.value() + commands, key -> {
            Verifier.Source built = subject == Subject.BASE ? source.baseBranch() : source;
            BuildResult result = verifier.build(built, built.head(), tree, commands);
            listener.built(subject, built.head(), result);
            return result;
        });
    }

    private List<String> changedIn(TreeIsh tree) {
        return source.mirror().stats(source.head(), tree).stream()
                .map(FileStat::path)
                .toList();
    }

    private static List<ShellCommand> covering(List<ShellCommand> commands, List<String> changed) {
        return commands.stream().filter(command -> command.coversAny(changed)).toList();
    }

    private static String excerptOf(Stream<CommandResult> results) {
        return LogExcerpt.of(results.map(CommandResult::log).collect(joining("\n")), EXCERPT_LENGTH);
    }
}
