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
import picocli.CommandLine.Parameters;

/** {@code backup} and {@code restore}. They go to the database itself, so they take the settings of {@code serve}. */
public abstract class BackupCommand implements Callable<Integer> {
    /** Copies between a file and the database that these settings name, and gives the number of rows. */
    public interface Transfer {
        long run(Path file, List<String> settings);
    }

    @Parameters(paramLabel = "FILE", description = "The backup. Settings are as for serve.")
    private List<String> arguments = new ArrayList<>();

    private final Transfer transfer;
    private final Shell shell;

    private BackupCommand(Transfer transfer, Shell shell) {
        this.transfer = transfer;
        this.shell = shell;
    }

    public static CommandLine addTo(CommandLine root, Transfer backup, Transfer restore) {
        return addTo(root, backup, restore, Shell.ofProcess());
    }

    public static CommandLine addTo(CommandLine root, Transfer backup, Transfer restore, Shell shell) {
        return root.addSubcommand(
                        new CommandLine(new Write(backup, shell)).setUnmatchedOptionsArePositionalParams(true))
                .addSubcommand(
                        new CommandLine(new Restore(restore, shell)).setUnmatchedOptionsArePositionalParams(true));
    }

    abstract String success(long rows, Path file);

    abstract String failure(Path file);

    @Override
    public final Integer call() {
        var err = new Screen(shell.err(), false);
        List<String> settings =
                arguments.stream().filter(argument -> argument.startsWith("-")).toList();
        List<String> files =
                arguments.stream().filter(argument -> !argument.startsWith("-")).toList();
        Optional<String> fault = Arguments.faultInSettings(settings)
                .or(() -> files.size() == 1 ? Optional.empty() : Optional.of("Name one file."));
        if (fault.isPresent()) {
            err.line(fault.get());
            return ExitCode.USAGE;
        }
        Path file = shell.path(files.get(0));
        try {
            new Screen(shell.out(), false).line(success(transfer.run(file, settings), file));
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
        Write(Transfer transfer, Shell shell) {
            super(transfer, shell);
        }

        @Override
        String success(long rows, Path file) {
            return "Wrote %d rows to %s.".formatted(rows, file);
        }

        @Override
        String failure(Path file) {
            return "%s was not written.".formatted(file);
        }
    }

    @Command(
            name = "restore",
            description = "Fills an empty database, the embedded one or a server's, from a backup.",
            customSynopsis = "reviewloop restore FILE [--setting=value...]")
    private static final class Restore extends BackupCommand {
        Restore(Transfer transfer, Shell shell) {
            super(transfer, shell);
        }

        @Override
        String success(long rows, Path file) {
            return "Restored %d rows from %s. Start the service with the same settings.".formatted(rows, file);
        }

        @Override
        String failure(Path file) {
            return "%s was not restored.".formatted(file);
        }
    }
}
