package io.reviewloop.cli;

import io.reviewloop.doctor.Examination;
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

    private final ReviewLoopCommand.Examiner examiner;
    private final Shell shell;

    CheckCommand(ReviewLoopCommand.Examiner examiner, Shell shell) {
        this.examiner = examiner;
        this.shell = shell;
    }

    @Override
    public Integer call() {
        var arguments = Arguments.of(words);
        Optional<String> fault = arguments.fault(0, 1, "Name one folder at most.");
        if (fault.isPresent()) {
            Screen.plain(shell.err()).line(fault.get());
            return ExitCode.USAGE;
        }
        var checkout = new Examination.Checkout(
                shell.path(arguments.operands().stream().findFirst().orElse("")), run);
        var report = new DiagnosisReport(shell, json);
        return report.run("check", scratch -> examiner.examine(arguments.settings(), checkout, scratch, report));
    }
}
