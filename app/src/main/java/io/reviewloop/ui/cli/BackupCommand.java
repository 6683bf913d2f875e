package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Parameters;

@Command(
        name = "backup",
        description = "Writes the database to a new file. The service may be running.",
        customSynopsis = "reviewloop backup FILE [--setting=value...]")
final class BackupCommand extends SettingsCommand {
    @Parameters(paramLabel = "FILE", description = "The file to write. Give the same settings as for serve.")
    private String name = "";

    @Override
    int run(List<String> settings) {
        Path file = process.path(name);
        try {
            out.line("Wrote %d rows to %s.".formatted(backend.backup(file, settings), file));
            return ExitCode.OK;
        } catch (Problem problem) {
            throw Problem.invalid("%s was not written. %s".formatted(file, problem.getMessage()));
        }
    }
}
