package io.reviewloop.workspace.build;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.build.BuildResult.CommandResult;
import io.reviewloop.workspace.build.BuildResult.Status;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.BuildShell;
import io.reviewloop.workspace.confinement.BuildTarget;
import io.reviewloop.workspace.confinement.CleanEnvironment;
import io.reviewloop.workspace.confinement.ConfinedFileSystem;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.testreport.FailFastDisabler;
import io.reviewloop.workspace.testreport.ScriptCallExpander;
import io.reviewloop.workspace.testreport.TestReportParser;
import io.reviewloop.workspace.testreport.TestResults;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the commands of one build in a new worktree. They share that worktree and a time limit. */
final class BuildRunner {
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");
    private static final Pattern CONFINED_WORKTREE =
            Pattern.compile("(?<![\\w.-])" + ConfinedFileSystem.WORKTREE + "(?=/)");

    private static final long MAX_SCRIPT_BYTES = 256 << 10;

    private final BuildLauncher buildLauncher;
    private final BuildTarget target;
    private final Worktree worktree;
    private final CleanEnvironment masking;
    private final Duration timeout;
    private final long deadline;
    private final Predicate<TestResults> isEnough;
    private final List<CommandResult> results = new ArrayList<>();
    private boolean timedOut;

    /**
     * Starts the build's time limit.
     *
     * @param secrets the service's own secrets, which are masked in the logs
     * @param isEnough whether the results of a command that stopped early will do, so that it is not run again
     */
    BuildRunner(
            BuildLauncher buildLauncher,
            BuildTarget target,
            Worktree worktree,
            List<String> secrets,
            Predicate<TestResults> isEnough) {
        this.isEnough = isEnough;
        this.buildLauncher = buildLauncher;
        this.target = target;
        this.worktree = worktree;
        this.masking =
                new CleanEnvironment(Map.of(), Lists.concat(buildLauncher.passedEnvironmentValues(target), secrets));
        this.timeout = buildLauncher.policyOf(target).timeout();
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /** Continues after a failure, which may predate the change, because a later command may reveal a new one. */
    List<CommandResult> run(List<ShellCommand> commands, List<String> changedFiles) {
        try (BuildShell shell = buildLauncher.openShell(worktree, target)) {
            for (ShellCommand command : commands) {
                Optional<CommandResult> known = resultWithoutRunning(command);
                results.add(known.isPresent() ? known.get() : run(shell, command, changedFiles));
            }
            return List.copyOf(results);
        } catch (IOException e) {
            throw Problem.invalid(
                    "The repository's commands cannot be started (%s). They need a POSIX shell on the service's PATH, and what confined them when the service started."
                            .formatted(cleanOutput(String.valueOf(e.getMessage()))));
        }
    }

    boolean timedOut() {
        return timedOut;
    }

    private Optional<CommandResult> resultWithoutRunning(ShellCommand command) {
        if (timedOut) {
            return Optional.of(
                    new CommandResult(command, Status.SKIPPED, "Not run: the time limit was reached.", null));
        }
        if (setupsWithStatus(Status.FAILED).anyMatch(command::sharesJobWith)) {
            return Optional.of(new CommandResult(command, Status.SKIPPED, "Not run: its setup failed.", null));
        }
        return setupsWithStatus(Status.PASSED).anyMatch(command::doesTheSameAs)
                ? Optional.of(new CommandResult(command, Status.PASSED, "Already done above.", null))
                : Optional.empty();
    }

    private Stream<ShellCommand> setupsWithStatus(Status status) {
        return results.stream()
                .filter(result -> result.status() == status)
                .map(CommandResult::command)
                .filter(command -> command.role() == ShellCommand.Role.SETUP);
    }

    private CommandResult run(BuildShell shell, ShellCommand command, List<String> changedFiles) throws IOException {
        // The scripts are read first, because the command may change them.
        Map<String, Optional<String>> scripts = new HashMap<>();
        UnaryOperator<String> expand = text -> ScriptCallExpander.expand(
                text, command.workingDirectory(), path -> scripts.computeIfAbsent(path, this::readScript));
        // A second run also reads the first run's reports, because Gradle does not repeat the tests that passed.
        XmlReportFinder reports = XmlReportFinder.fromNowOn(worktree);
        CommandResult first = runOnce(shell, command, changedFiles, expand.apply(command.text()), reports, false);
        Optional<String> complete = first.status() == Status.FAILED
                        && first.tests() != null
                        && first.tests().isPartial()
                        && !isEnough.test(first.tests())
                ? FailFastDisabler.rewrite(command.text(), first.output())
                : Optional.empty();
        if (complete.isEmpty()) {
            return first;
        }
        ShellCommand rerun = command.withText(complete.get());
        CommandResult second = runOnce(shell, rerun, changedFiles, expand.apply(rerun.text()), reports, true);
        String output =
                "%s\nRunning it again, to get the result of every test.\n%s".formatted(first.output(), second.log());
        return new CommandResult(command, Status.FAILED, output, second.tests());
    }

    /** {@code steps} is the command with the scripts that it calls expanded. */
    private CommandResult runOnce(
            BuildShell shell,
            ShellCommand command,
            List<String> changedFiles,
            String steps,
            XmlReportFinder reports,
            boolean failedBefore)
            throws IOException {
        ChildProcess.Result result =
                shell.run(CommandScript.of(command, changedFiles), Duration.ofNanos(deadline - System.nanoTime()));
        String output = (result.out().overflowed() ? "(The start of this output was too long to keep.)\n" : "")
                + cleanOutput(result.out().text());
        // A truncated report could hide a failing test.
        boolean outputComplete = !result.out().overflowed() && !result.out().isCutShort();
        if (result.succeeded()) {
            Optional<TestResults> hiddenFailure = failedBefore
                            || (command.role() == ShellCommand.Role.TEST
                                    && TestReportParser.mayHideFailure(steps, output))
                    ? TestReportParser.readHiddenFailure(steps, output, contentsOf(reports))
                    : Optional.empty();
            if (hiddenFailure.isEmpty()) {
                TestResults passed = outputComplete && command.role() == ShellCommand.Role.TEST
                        ? TestReportParser.read(steps, output, contentsOf(reports))
                                .orElse(null)
                        : null;
                return new CommandResult(command, Status.PASSED, output, passed);
            }
            String log = (output + "\nExit code 0, but the test results show a failure.").strip();
            return new CommandResult(command, Status.FAILED, log, outputComplete ? hiddenFailure.get() : null);
        }
        timedOut = result.timedOut();
        // A failed setup skips the tests, so there are no results to compare.
        TestResults tests = outputComplete && !timedOut && command.role() != ShellCommand.Role.SETUP
                ? TestReportParser.read(steps, output, contentsOf(reports)).orElse(null)
                : null;
        String ending = timedOut
                ? "Stopped after %s, the time limit of a build.".formatted(TextFormat.duration(timeout))
                : "Exit code %d.".formatted(result.exitCode());
        return new CommandResult(command, Status.FAILED, (output + "\n" + ending).strip(), tests);
    }

    private List<String> contentsOf(XmlReportFinder reports) throws IOException {
        return reports.read().stream().map(this::cleanOutput).toList();
    }

    private Optional<String> readScript(String path) {
        try {
            Optional<Path> file = worktree.file(path);
            return file.isPresent() && Files.size(file.get()) <= MAX_SCRIPT_BYTES
                    ? Optional.of(Files.readString(file.get()))
                    : Optional.empty();
        } catch (IOException notText) {
            return Optional.empty();
        }
    }

    /** Removes colours, secrets, the operator's values and the worktree's path, because a log may be posted. */
    private String cleanOutput(String output) {
        String plain =
                COLOUR.matcher(output).replaceAll("").replace(worktree.folder().toString(), ".");
        return CONFINED_WORKTREE.matcher(masking.redact(plain)).replaceAll(".").stripTrailing();
    }
}
