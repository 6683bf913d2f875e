package io.reviewloop.ui.cli;

import io.reviewloop.platform.Diagnosis;
import io.reviewloop.ui.doctor.CopilotPermissionsCheck;
import io.reviewloop.ui.doctor.DoctorRequest;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "doctor",
        description =
                "Checks the set-up, and names the remedy for what is wrong. It needs no running service, and writes nothing to GitHub.",
        customSynopsis = "reviewloop doctor [PULL_REQUEST] [--json] [--setting=value...]")
final class DoctorCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "PULL_REQUEST",
            description =
                    "Also check the token's permissions for it, and its repository's file and commands. Settings are as for serve.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    private final ReviewLoopCommand.CheckRunner checkRunner;
    private final ProcessContext processContext;

    DoctorCommand(ReviewLoopCommand.CheckRunner checkRunner, ProcessContext processContext) {
        this.checkRunner = checkRunner;
        this.processContext = processContext;
    }

    @Override
    public Integer call() {
        var arguments = CommandArguments.of(words);
        Optional<String> usageError = arguments.validate(0, 1, "Name one pull request at most.");
        if (usageError.isPresent()) {
            TerminalPrinter.plain(processContext.err()).line(usageError.get());
            return ExitCode.USAGE;
        }
        var setUp = new DoctorRequest.SetUp(
                arguments.operands().stream().findFirst().orElse(null));
        var report = new DiagnosisPrinter(processContext, json);
        return report.run("doctor", scratch -> {
            checkRunner
                    .runChecks(arguments.settings(), setUp, scratch, report)
                    .map(this::checkPlugin)
                    .ifPresent(found -> found.forEach(report));
            new CopilotPermissionsCheck(
                            processContext.environment(),
                            PluginCommand.plugin(processContext).copilotHome(),
                            processContext.home())
                    .run()
                    .forEach(report);
        });
    }

    private List<Diagnosis> checkPlugin(Path dataFolder) {
        return PluginCommand.plugin(processContext).isInstalled()
                ? PluginCommand.status(processContext, dataFolder)
                : List.of(Diagnosis.skipped(
                        "plugin", "It is optional, and not installed. `reviewloop plugin install` adds it."));
    }
}
