package io.reviewloop.ui.cli;

import io.reviewloop.ui.doctor.DoctorRequest;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "check",
        description =
                "Checks a checkout's .github/reviewloop.yml, and prints the commands that would verify fixes. It needs no running service, and changes nothing in the folder.",
        customSynopsis = "reviewloop check [FOLDER] [--run] [--json] [--setting=value...]")
final class CheckCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "FOLDER",
            description =
                    "The checkout, with its uncommitted changes. Default: the current folder. Settings are as for serve.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--run", description = "Also run the commands, confined, on a copy of the checkout.")
    private boolean run;

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    private final ReviewLoopCommand.CheckRunner checkRunner;
    private final ProcessContext processContext;

    CheckCommand(ReviewLoopCommand.CheckRunner checkRunner, ProcessContext processContext) {
        this.checkRunner = checkRunner;
        this.processContext = processContext;
    }

    @Override
    public Integer call() {
        var arguments = CommandArguments.of(words);
        Optional<String> usageError = arguments.validate(0, 1, "Name one folder at most.");
        if (usageError.isPresent()) {
            TerminalPrinter.plain(processContext.err()).line(usageError.get());
            return ExitCode.USAGE;
        }
        var checkout = new DoctorRequest.Checkout(
                processContext.path(arguments.operands().stream().findFirst().orElse("")), run);
        var report = new DiagnosisPrinter(processContext, json);
        return report.run("check", scratch -> checkRunner.runChecks(arguments.settings(), checkout, scratch, report));
    }
}
