package io.reviewloop.ui.cli;

import io.reviewloop.ui.doctor.DoctorRequest;
import java.util.List;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Checks a checkout's .github/reviewloop.yml, and prints the commands that would verify fixes. It needs no running service, and changes nothing in the folder.",
        customSynopsis = "reviewloop check [FOLDER] [--run] [--json] [--setting=value...]")
final class CheckCommand extends SettingsCommand {
    @Parameters(
            arity = "0..1",
            paramLabel = "FOLDER",
            description =
                    "The checkout, including uncommitted changes. Default: the current folder. Give the same settings as for serve.")
    private String folder = "";

    @Option(names = "--run", description = "Also run the commands, confined, on a copy of the checkout.")
    private boolean run;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    @Override
    int run(List<String> settings) {
        var checkout = new DoctorRequest.Checkout(process.path(folder), run);
        var report = new DiagnosisPrinter(out, json);
        return report.run("check", scratch -> backend.runChecks(settings, checkout, scratch, report));
    }
}
