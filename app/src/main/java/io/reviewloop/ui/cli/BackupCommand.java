package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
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

/**
 * The {@code backup} and {@code restore} commands. They connect to the database directly, so they accept the same
 * settings as {@code serve}.
 */
public abstract class BackupCommand implements Callable<Integer> {
    /** Copies the database that the settings name to a file, and returns the number of rows. */
    public interface BackupAction {
        long run(Path file, List<String> settings);
    }

    /**
     * Restores the database from a file, and returns the number of rows. {@code move} means that no service has run
     * since the backup.
     */
    public interface RestoreAction {
        long run(Path file, List<String> settings, boolean move);
    }

    @Parameters(paramLabel = "FILE", description = "The backup. Settings are as for serve.")
    private List<String> words = new ArrayList<>();

    private final ProcessContext processContext;

    private BackupCommand(ProcessContext processContext) {
        this.processContext = processContext;
    }

    public static CommandLine addTo(CommandLine root, BackupAction backup, RestoreAction restore) {
        return addTo(root, backup, restore, ProcessContext.ofProcess());
    }

    public static CommandLine addTo(
            CommandLine root, BackupAction backup, RestoreAction restore, ProcessContext processContext) {
        return root.addSubcommand(ReviewLoopCommand.acceptingSettings(new Write(backup, processContext)))
                .addSubcommand(ReviewLoopCommand.acceptingSettings(new Restore(restore, processContext)));
    }

    /** Runs the backup or restore, and returns the success message. */
    abstract String transfer(Path file, List<String> settings);

    Optional<String> warning() {
        return Optional.empty();
    }

    abstract String failureMessage(Path file);

    @Override
    public final Integer call() {
        var err = TerminalPrinter.plain(processContext.err());
        var arguments = CommandArguments.of(words);
        Optional<String> usageError = arguments.validate(1, 1, "Name one file.");
        if (usageError.isPresent()) {
            err.line(usageError.get());
            return ExitCode.USAGE;
        }
        Path file = processContext.path(arguments.operands().get(0));
        try {
            TerminalPrinter.plain(processContext.out()).line(transfer(file, arguments.settings()));
            warning().ifPresent(err::line);
            return ExitCode.OK;
        } catch (Problem problem) {
            err.line(failureMessage(file) + " " + problem.getMessage());
            return ExitCode.SOFTWARE;
        }
    }

    @Command(
            name = "backup",
            description = "Writes the database to a new file. The service may be running.",
            customSynopsis = "reviewloop backup FILE [--setting=value...]")
    private static final class Write extends BackupCommand {
        private final BackupAction backupAction;

        Write(BackupAction backupAction, ProcessContext processContext) {
            super(processContext);
            this.backupAction = backupAction;
        }

        @Override
        String transfer(Path file, List<String> settings) {
            return "Wrote %d rows to %s.".formatted(backupAction.run(file, settings), file);
        }

        @Override
        String failureMessage(Path file) {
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

        private final RestoreAction restoreAction;

        Restore(RestoreAction restoreAction, ProcessContext processContext) {
            super(processContext);
            this.restoreAction = restoreAction;
        }

        @Override
        String transfer(Path file, List<String> settings) {
            return "Restored %d rows from %s. Start the service with the same settings."
                    .formatted(restoreAction.run(file, settings, move), file);
        }

        @Override
        Optional<String> warning() {
            return move
                    ? Optional.empty()
                    : Optional.of(
                            "Warning: the backup does not say what was revoked or stopped since. Named tokens are suspended, and each loop waits to be resumed before it does new work. The watch rules pass over what happened before now. If no service has run since the backup, restore with --move instead.");
        }

        @Override
        String failureMessage(Path file) {
            return "%s was not restored.".formatted(file);
        }
    }
}
