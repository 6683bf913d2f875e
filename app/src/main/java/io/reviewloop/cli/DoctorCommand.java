package io.reviewloop.cli;

import io.reviewloop.doctor.Examination;
import io.reviewloop.doctor.PermissiveSettings;
import io.reviewloop.model.Diagnosis;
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

    private final ReviewLoopCommand.Examiner examiner;
    private final Shell shell;

    DoctorCommand(ReviewLoopCommand.Examiner examiner, Shell shell) {
        this.examiner = examiner;
        this.shell = shell;
    }

    @Override
    public Integer call() {
        var arguments = Arguments.of(words);
        Optional<String> fault = arguments.fault(0, 1, "Name one pull request at most.");
        if (fault.isPresent()) {
            Screen.plain(shell.err()).line(fault.get());
            return ExitCode.USAGE;
        }
        var setUp =
                new Examination.SetUp(arguments.operands().stream().findFirst().orElse(null));
        var report = new DiagnosisReport(shell, json);
        return report.run("doctor", scratch -> {
            examiner.examine(arguments.settings(), setUp, scratch, report)
                    .map(this::plugin)
                    .ifPresent(found -> found.forEach(report));
            new PermissiveSettings(
                            shell.environment(), PluginCommand.plugin(shell).copilotHome(), shell.home())
                    .examine()
                    .forEach(report);
        });
    }

    private List<Diagnosis> plugin(Path dataFolder) {
        return PluginCommand.plugin(shell).isInstalled()
                ? PluginCommand.status(shell, dataFolder)
                : List.of(Diagnosis.skipped(
                        "plugin", "It is optional, and not installed. `reviewloop plugin install` adds it."));
    }
}
