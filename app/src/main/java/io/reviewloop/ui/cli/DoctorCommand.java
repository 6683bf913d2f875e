package io.reviewloop.ui.cli;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.ui.doctor.CopilotPermissionsCheck;
import io.reviewloop.ui.doctor.DoctorRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(
        name = "doctor",
        description =
                "Checks the set-up, and says how to fix each problem. It needs no running service, and writes nothing to GitHub.",
        customSynopsis = "reviewloop doctor [PULL_REQUEST] [--json] [--setting=value...]")
final class DoctorCommand extends DiagnosisCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "PULL_REQUEST",
            description =
                    "Also check the token's permissions for this pull request, and its repository's file and commands. Give the same settings as for serve.")
    private @Nullable String pullRequest;

    @Override
    void runChecks(List<String> settings, Path scratch) throws IOException {
        backend.runChecks(settings, new DoctorRequest.SetUp(pullRequest), scratch, this::report)
                .ifPresent(dataFolder -> checkPlugin(dataFolder).forEach(this::report));
        Path copilotHome = PluginCommand.plugin(process).copilotHome();
        new CopilotPermissionsCheck(process.environment(), copilotHome, process.home())
                .run()
                .forEach(this::report);
    }

    private List<DoctorResult> checkPlugin(Path dataFolder) {
        return PluginCommand.plugin(process).isInstalled()
                ? PluginCommand.status(process, dataFolder)
                : List.of(DoctorResult.skipped(
                        "plugin", "It is optional, and not installed. `reviewloop plugin install` adds it."));
    }
}
