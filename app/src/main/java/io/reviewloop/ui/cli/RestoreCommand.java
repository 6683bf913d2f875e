package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "restore",
        description = "Restores a backup into an empty database, embedded or on a server.",
        customSynopsis = "reviewloop restore FILE [--move] [--setting=value...]")
final class RestoreCommand extends SettingsCommand {
    @Parameters(paramLabel = "FILE", description = "The backup. Give the same settings as for serve.")
    private String name = "";

    @Option(
            names = "--move",
            description =
                    "Use this if no service has run since the backup. Tokens, loops and watch rules then continue unchanged.")
    private boolean move;

    @Override
    int run(List<String> settings) {
        Path file = process.path(name);
        try {
            out.line("Restored %d rows from %s. Start the service with the same settings."
                    .formatted(backend.restore(file, settings, move), file));
        } catch (Problem problem) {
            throw Problem.invalid("%s was not restored. %s".formatted(file, problem.getMessage()));
        }
        if (!move) {
            err.line(
                    "Warning: the backup does not say what was revoked or stopped after it was made. Named tokens are suspended, and each loop must be resumed before it does new work. The watch rules ignore what happened before now. If no service has run since the backup, restore with --move instead.");
        }
        return ExitCode.OK;
    }
}
