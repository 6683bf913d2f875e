package io.reviewloop.workspace;

import io.reviewloop.model.Problem;
import io.reviewloop.model.Prose;
import io.reviewloop.model.ShellCommand;
import io.reviewloop.testreport.CalledScripts;
import io.reviewloop.testreport.CompleteRun;
import io.reviewloop.testreport.TestReports;
import io.reviewloop.testreport.TestResults;
import io.reviewloop.workspace.BuildResult.CommandResult;
import io.reviewloop.workspace.BuildResult.Status;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Runs the commands of one build in a new worktree. They share that worktree and a time limit. */
final class BuildRunner {
    private static final Pattern COLOUR = Pattern.compile("\\e\\[[0-9;?]*[A-Za-z]");
    private static final Pattern CONFINED_WORKTREE = Pattern.compile("(?<![\\w.-])" + View.WORKTREE + "(?=/)");

    private static final long LARGEST_SCRIPT = 256 << 10;

    private final Builds builds;
    private final BuildTarget target;
    private final Worktree worktree;
    private final CleanEnvironment masking;
    private final Duration timeout;
    private final long deadline;
    private final List<CommandResult> results = new ArrayList<>();
    private boolean timedOut;

    /** {@code secrets} are the service's own, which no log may show. */
    BuildRunner(Builds builds, BuildTarget target, Worktree worktree, List<String> secrets) {
        this.builds = builds;
        this.target = target;
        this.worktree = worktree;
        this.masking = new CleanEnvironment(
                Map.of(),
                Stream.concat(builds.passedOn(target).stream(), secrets.stream())
                        .toList());
        this.timeout = builds.policyOf(target).timeout();
        this.deadline = System.nanoTime() + timeout.toNanos();
    }

    /** It goes on after a failure, because that one may be old and a later command may show a new one. */
    List<CommandResult> run(List<ShellCommand> commands, List<String> changedFiles) {
        try (Shell shell = builds.open(worktree, target)) {
            for (ShellCommand command : commands) {
                Optional<CommandResult> known = withoutRunning(command);
                results.add(known.isPresent() ? known.get() : run(shell, command, changedFiles));
            }
            return List.copyOf(results);
        } catch (IOException e) {
            throw Problem.invalid(
                    "The repository's commands cannot be started (%s). They need a POSIX shell on the service's PATH, and what confined them when the service started."
                            .formatted(readable(String.valueOf(e.getMessage()))));
        }
    }

    boolean timedOut() {
        return timedOut;
    }

    private Optional<CommandResult> withoutRunning(ShellCommand command) {
        if (timedOut) {
            return Optional.of(
                    new CommandResult(command, Status.SKIPPED, "Not run: the time limit was reached.", null));
        }
        if (setupsThat(Status.FAILED).anyMatch(command::sharesJobWith)) {
            return Optional.of(new CommandResult(command, Status.SKIPPED, "Not run: its setup failed.", null));
        }
        return setupsThat(Status.PASSED).anyMatch(command::doesTheSameAs)
                ? Optional.of(new CommandResult(command, Status.PASSED, "Already done above.", null))
                : Optional.empty();
    }

    private Stream<ShellCommand> setupsThat(Status status) {
        return results.stream()
                .filter(result -> result.status() == status)
                .map(CommandResult::command)
                .filter(command -> command.role() == ShellCommand.Role.SETUP);
    }

    private CommandResult run(Shell shell, ShellCommand command, List<String> changedFiles) throws IOException {
        // The scripts are read first, because the command may change them.
        Map<String, Optional<String>> scripts = new HashMap<>();
        UnaryOperator<String> expand = text -> CalledScripts.expand(
                text, command.workingDirectory(), path -> scripts.computeIfAbsent(path, this::script));
        // A second run shares the reports, because Gradle does not repeat the tests that passed.
        XmlReports reports = XmlReports.fromNowOn(worktree);
        CommandResult first = runOnce(shell, command, changedFiles, expand.apply(command.text()), reports, false);
        Optional<String> complete = first.tests() != null && first.tests().isPartial()
                ? CompleteRun.of(command.text(), first.output())
                : Optional.empty();
        if (complete.isEmpty()) {
            return first;
        }
        var again = new ShellCommand(
                complete.get(),
                command.source(),
                command.role(),
                command.workingDirectory(),
                command.coverage(),
                command.env(),
                command.interpreter());
        CommandResult second = runOnce(shell, again, changedFiles, expand.apply(again.text()), reports, true);
        String output =
                "%s\nRunning it again, to get the result of every test.\n%s".formatted(first.output(), second.log());
        return new CommandResult(command, Status.FAILED, output, second.tests());
    }

    /** {@code steps} is the command with the scripts that it calls expanded. */
    private CommandResult runOnce(
            Shell shell,
            ShellCommand command,
            List<String> changedFiles,
            String steps,
            XmlReports reports,
            boolean failedBefore)
            throws IOException {
        Program.Result result =
                shell.run(CommandScript.of(command, changedFiles), Duration.ofNanos(deadline - System.nanoTime()));
        String output = (result.out().overflowed() ? "(The start of this output was too long to keep.)\n" : "")
                + readable(result.out().text());
        // Part of a report could hide a failing test.
        boolean whole = !result.out().overflowed() && !result.out().isCutShort();
        if (result.succeeded()) {
            Optional<TestResults> hidden = failedBefore
                            || (command.role() == ShellCommand.Role.TEST && TestReports.mayHideFailure(steps, output))
                    ? TestReports.readHiddenFailure(steps, output, contentsOf(reports))
                    : Optional.empty();
            return hidden.isEmpty()
                    ? new CommandResult(command, Status.PASSED, output, null)
                    : new CommandResult(
                            command,
                            Status.FAILED,
                            (output + "\nExit code 0, but the test results show a failure.").strip(),
                            whole ? hidden.get() : null);
        }
        timedOut = result.timedOut();
        // Nothing is comparable if a failed setup skips the tests.
        TestResults tests = whole && !timedOut && command.role() != ShellCommand.Role.SETUP
                ? TestReports.read(steps, output, contentsOf(reports)).orElse(null)
                : null;
        String ending = timedOut
                ? "Stopped after %s, the time limit of a build.".formatted(Prose.duration(timeout))
                : "Exit code %d.".formatted(result.exitCode());
        return new CommandResult(command, Status.FAILED, (output + "\n" + ending).strip(), tests);
    }

    private List<String> contentsOf(XmlReports reports) throws IOException {
        return reports.read().stream().map(this::readable).toList();
    }

    private Optional<String> script(String path) {
        try {
            Optional<Path> file = worktree.file(path);
            return file.isPresent() && Files.size(file.get()) <= LARGEST_SCRIPT
                    ? Optional.of(Files.readString(file.get()))
                    : Optional.empty();
        } catch (IOException notText) {
            return Optional.empty();
        }
    }

    /** A log may be posted on the pull request, so it shows neither the operator's values nor where the worktree is. */
    private String readable(String output) {
        String plain =
                COLOUR.matcher(output).replaceAll("").replace(worktree.folder().toString(), ".");
        return CONFINED_WORKTREE.matcher(masking.redact(plain)).replaceAll(".").stripTrailing();
    }
}
