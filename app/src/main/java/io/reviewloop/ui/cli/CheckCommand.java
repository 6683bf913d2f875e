package io.reviewloop.ui.cli;

import io.reviewloop.ui.doctor.DoctorRequest;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Checks a checkout's .github/reviewloop.yml, and prints the commands that would verify fixes. It needs no running service, and changes nothing in the folder.",
        customSynopsis = "reviewloop check [FOLDER] [--run] [--json] [--setting=value...]")
final class CheckCommand extends DiagnosisCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER",
            description =
                    "The checkout, including uncommitted changes. Default: the current folder. Give the same settings as for serve.")
    private String folder = "";

    @Option(names = "--run", description = "Also run the commands, confined, on a copy of the checkout.")
    private boolean run;

    @Override
    void runChecks(List<String> settings, Path scratch) throws IOException {
        backend.runChecks(settings, new DoctorRequest.Checkout(process.path(folder), run), scratch, this::report);
    }
}
