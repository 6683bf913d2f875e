package io.reviewloop.workspace.build;

import static java.util.Objects.requireNonNull;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.review.Decision;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.build.BuildComparison.Blame;
import io.reviewloop.workspace.build.BuildComparison.Failure;
import io.reviewloop.workspace.build.BuildLog.Subject;
import io.reviewloop.workspace.build.BuildResult.CommandResult;
import io.reviewloop.workspace.build.BuildResult.Status;
import io.reviewloop.workspace.build.Verification.Gap;
import io.reviewloop.workspace.testreport.NamedTest;
import io.reviewloop.workspace.testreport.NamedTestRun;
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
         * @param tree the tree after formatting
         * @param stillFailing set if the build fails with and without the change, in a way that a better fix might
         *     repair
         */
        record Acceptable(
                TreeIsh tree,
                Verification verification,
                String log,
                @Nullable StillFailing stillFailing) implements Outcome {}

        /** The change made this command fail. */
        record Failed(String command, String log) implements Outcome {}

        /** The diff check rejects the tree, either before or after formatting. */
        record Stopped(Decision why) implements Outcome {}
    }

    /** A failure that the change did not repair. It is {@code unchanged} if the head prints the same output. */
    public record StillFailing(String log, boolean unchanged) {}

    private final BuildVerifier verifier;
    private final BuildVerifier.Source source;
    private final BuildVerifier.Listener listener;
    private final Map<String, BuildResult> buildResults = new HashMap<>();
    private final Map<String, BuildVerifier.Formatted> formatted = new HashMap<>();
    private final Map<TreeIsh, BuildResult> verifiedBuilds = new HashMap<>();

    /** Commands that an earlier change broke. They run for later ones too, as the cause may be in another project. */
    private final Set<ShellCommand> brokenCommands = new HashSet<>();

    ChangeVerifier(BuildVerifier verifier, BuildVerifier.Source source, BuildVerifier.Listener listener) {
        this.verifier = verifier;
        this.source = source;
        this.listener = listener;
    }

    public Outcome verify(TreeIsh tree) {
        return verify(tree, source.head());
    }

    /** A failure is compared with a build of {@code before}: the head, or the head plus the edits accepted so far. */
    public Outcome verify(TreeIsh tree, TreeIsh before) {
        // Edits that are each harmless can combine into a symbolic link that points outside the worktree.
        Optional<Decision> objection = verifier.objectionTo(source, tree);
        if (objection.isPresent()) {
            return new Outcome.Stopped(objection.get());
        }
        if (verifier.buildLauncher().placementOf(source.target()).defersToChecks()) {
            var gap = new Gap(Gap.Cause.NOT_BUILT, List.of());
            return new Outcome.Acceptable(
                    tree, Verification.withoutBuild(Verification.Result.INCOMPLETE, gap), "", null);
        }
        BuildCommands commands = source.rules().commands();
        List<String> changed = changedFiles(tree);
        fillCache(changed);
        List<ShellCommand> formatters = commandsCovering(commands.format(), changed);
        if (formatters.stream().allMatch(command -> command.role() == ShellCommand.Role.SETUP)) {
            return build(tree, before, changed);
        }
        BuildVerifier.Formatted result = format(tree, formatters, changed);
        return findBrokenFormatter(result, before, changed)
                .or(() -> Optional.of(result.tree())
                        .filter(other -> !other.equals(tree))
                        .flatMap(other -> verifier.objectionTo(source, other))
                        .map(Outcome.Stopped::new))
                .orElseGet(() -> build(result.tree(), before, changed));
    }

    /** Runs the test commands that would verify {@code tree} on {@code testsAlone}. Empty if none can run here. */
    public Optional<BuildResult> buildWithoutFix(TreeIsh tree, TreeIsh testsAlone, List<NamedTest> tests) {
        List<String> changed = changedFiles(tree);
        List<ShellCommand> commands = commandsCovering(source.rules().commands().verify(), changed).stream()
                .filter(command -> command.role() != ShellCommand.Role.LINT)
                .toList();
        if (commands.stream().noneMatch(command -> command.role() == ShellCommand.Role.TEST)
                || verifier.buildLauncher().placementOf(source.target()).defersToChecks()
                || verifier.objectionTo(source, testsAlone).isPresent()) {
            return Optional.empty();
        }
        fillCache(changed);
        // This build is meant to fail, so with a runner that stops at a failure it would always run twice.
        BuildResult result = verifier.build(
                source,
                source.head(),
                testsAlone,
                commands,
                results -> tests.stream()
                        .allMatch(test -> NamedTestRun.of(test, results).failedConclusively()));
        listener.onBuildFinished(Subject.REPRODUCTION, source.head(), result);
        return Optional.of(result);
    }

    /** The build of an acceptable outcome's tree. It has no commands if nothing was built. */
    public BuildResult buildOf(TreeIsh tree) {
        return verifiedBuilds.getOrDefault(tree, new BuildResult(List.of(), List.of()));
    }

    private List<String> changedFiles(TreeIsh tree) {
        return source.mirror().stats(source.head(), tree).stream()
                .map(FileStat::path)
                .toList();
    }

    private void fillCache(List<String> changed) {
        if (verifier.buildLauncher().needsBaseBuild(source.target())) {
            run(
                    Subject.BASE,
                    source.base(),
                    commandsCovering(source.rules().commands().verify(), changed));
        }
    }

    private BuildVerifier.Formatted format(TreeIsh tree, List<ShellCommand> commands, List<String> changed) {
        return formatted.computeIfAbsent(tree.value() + changed, key -> {
            BuildVerifier.Formatted result = verifier.format(source, tree, commands, changed);
            listener.onBuildFinished(Subject.FORMAT, source.head(), result.result());
            return result;
        });
    }

    /** Only a configured formatter counts. Discovered ones, such as pre-commit, fail whenever they rewrite a file. */
    private Optional<Outcome> findBrokenFormatter(BuildVerifier.Formatted after, TreeIsh before, List<String> changed) {
        List<ShellCommand> commands =
                after.result().commands().stream().map(CommandResult::command).toList();
        return after.result().withStatus(Status.FAILED).stream()
                .filter(failed -> failed.command().comesFromRepositoryFile())
                .findFirst()
                .filter(failed -> format(before, commands, changed).result().passed())
                .map(failed -> new Outcome.Failed(failed.command().label(), excerptOf(Stream.of(failed))));
    }

    private Outcome build(TreeIsh tree, TreeIsh before, List<String> changed) {
        BuildCommands all = source.rules().commands();
        List<ShellCommand> commands = all.verify().stream()
                .filter(command ->
                        command.coversAny(changed) || brokenCommands.stream().anyMatch(command::sharesJobWith))
                .toList();
        BuildResult after = run(Subject.CHANGE, tree, commands);
        verifiedBuilds.put(tree, after);
        BuildComparison comparison =
                BuildComparison.of(after.passed() ? after : run(Subject.HEAD, before, commands), after);
        List<Failure> caused = comparison.blamedOn(Blame.CHANGE);
        if (!caused.isEmpty()) {
            caused.forEach(failure -> brokenCommands.add(failure.after().command()));
            String command = caused.get(0).after().command().label();
            return new Outcome.Failed(command, excerptOf(caused.stream().map(Failure::after)));
        }
        return new Outcome.Acceptable(
                tree,
                VerificationSummarizer.summarize(all, changed, after, comparison),
                LogExcerpt.of(after.log(), EXCERPT_LENGTH),
                stillFailing(comparison, commands));
    }

    /** A remaining failure is often the reported bug itself, unless the base branch has the same failure. */
    private @Nullable StillFailing stillFailing(BuildComparison comparison, List<ShellCommand> commands) {
        List<Failure> fixable = Stream.concat(
                        comparison.blamedOn(Blame.UNKNOWN).stream()
                                .filter(failure -> !failsIdenticallyOnBase(failure, commands)),
                        comparison.blamedOn(Blame.OLD_TESTS).stream()
                                .filter(failure -> !failsOnBase(failure.after(), commands)))
                .toList();
        return fixable.isEmpty()
                ? null
                : new StillFailing(
                        excerptOf(fixable.stream().map(Failure::after)),
                        fixable.stream().allMatch(Failure::looksUnchanged));
    }

    /** A command that fails without output, such as grep -q, may fail for a different reason each time. */
    private boolean failsIdenticallyOnBase(Failure failure, List<ShellCommand> commands) {
        return failure.looksUnchanged()
                && failure.after().output().lines().count() > 1
                && run(Subject.BASE, source.base(), commands)
                        .findResult(failure.after().command())
                        .filter(onBase -> BuildComparison.haveSameOutput(onBase, failure.after()))
                        .isPresent();
    }

    private boolean failsOnBase(CommandResult failed, List<ShellCommand> commands) {
        return run(Subject.BASE, source.base(), commands)
                .findResult(failed.command())
                .map(CommandResult::tests)
                .filter(onBase -> onBase.failedTests()
                        .containsAll(requireNonNull(failed.tests()).failedTests()))
                .isPresent();
    }

    private BuildResult run(Subject subject, TreeIsh tree, List<ShellCommand> commands) {
        if (commands.isEmpty()) {
            return new BuildResult(List.of(), List.of());
        }
        return buildResults.computeIfAbsent(tree.value() + commands, key -> {
            BuildVerifier.Source built = subject == Subject.BASE ? source.baseBranch() : source;
            BuildResult result = verifier.build(built, built.head(), tree, commands);
            listener.onBuildFinished(subject, built.head(), result);
            return result;
        });
    }

    private static List<ShellCommand> commandsCovering(List<ShellCommand> commands, List<String> changed) {
        return commands.stream().filter(command -> command.coversAny(changed)).toList();
    }

    private static String excerptOf(Stream<CommandResult> results) {
        return LogExcerpt.of(results.map(CommandResult::log).collect(joining("\n")), EXCERPT_LENGTH);
    }
}
