package io.reviewloop.cli;

import io.reviewloop.model.Problem;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

/** {@code backup} and {@code restore}. They go to the database itself, so they take the settings of {@code serve}. */
public abstract class BackupCommand implements Callable<Integer> {
    /** Copies the database that these settings name to a file, and gives the number of rows. */
    public interface Writing {
        long run(Path file, List<String> settings);
    }

    /** The way back. In a {@code move}, no service has run since the backup. */
    public interface Restoring {
        long run(Path file, List<String> settings, boolean move);
    }

    @Parameters(paramLabel = "FILE", description = "The backup. Settings are as for serve.")
    private List<String> words = new ArrayList<>();

    private final Shell shell;

    private BackupCommand(Shell shell) {
        this.shell = shell;
    }

    public static CommandLine addTo(CommandLine root, Writing backup, Restoring restore) {
        return addTo(root, backup, restore, Shell.ofProcess());
    }

    public static CommandLine addTo(CommandLine root, Writing backup, Restoring restore, Shell shell) {
        return root.addSubcommand(ReviewLoopCommand.takingSettings(new Write(backup, shell)))
                .addSubcommand(ReviewLoopCommand.takingSettings(new Restore(restore, shell)));
    }

    /** Gives what to say of its success. */
    abstract String transfer(Path file, List<String> settings);

    Optional<String> warning() {
        return Optional.empty();
    }

    abstract String failure(Path file);

    @Override
    public final Integer call() {
        var err = Screen.plain(shell.err());
        var arguments = Arguments.of(words);
        Optional<String> fault = arguments.fault(1, 1, "Name one file.");
        if (fault.isPresent()) {
            err.line(fault.get());
            return ExitCode.USAGE;
        }
        Path file = shell.path(arguments.operands().get(0));
        try {
            Screen.plain(shell.out()).line(transfer(file, arguments.settings()));
            warning().ifPresent(err::line);
            return ExitCode.OK;
        } catch (Problem problem) {
            err.line(failure(file) + " " + problem.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    @Command(
            name = "backup",
            description = "Writes the database to a new file. The service may be running.",
            customSynopsis = "reviewloop backup FILE [--setting=value...]")
    private static final class Write extends BackupCommand {
        private final Writing writing;

        Write(Writing writing, Shell shell) {
            super(shell);
            this.writing = writing;
        }

        @Override
        String transfer(Path file, List<String> settings) {
            return "Wrote %d rows to %s.".formatted(writing.run(file, settings), file);
        }

        @Override
        String failure(Path file) {
            return "%s was not written.".formatted(file);
        }
    }

    @Command(
            name = "restore",
            description = "Fills an empty database, the embedded one or a server's, from a backup.",
            customSynopsis = "reviewloop restore FILE [--move] [--setting=value...]")
    private static final class Restore extends BackupCommand {
        @Option(
                names = "--move",
                description =
                        "No service has run since the backup, so tokens, loops and watch rules go on as they were.")
        private boolean move;

        private final Restoring restoring;

        Restore(Restoring restoring, Shell shell) {
            super(shell);
            this.restoring = restoring;
        }

        @Override
        String transfer(Path file, List<String> settings) {
            return "Restored %d rows from %s. Start the service with the same settings."
                    .formatted(restoring.run(file, settings, move), file);
        }

        @Override
        Optional<String> warning() {
            return move
                    ? Optional.empty()
                    : Optional.of(
                            "Warning: the backup does not say what was revoked or stopped since. Named tokens are suspended, and each loop waits to be resumed before it does new work. The watch rules pass over what happened before now. If no service has run since the backup, restore with --move instead.");
        }

        @Override
        String failure(Path file) {
            return "%s was not restored.".formatted(file);
        }
    }
}
