package io.reviewloop.cli;

import io.reviewloop.doctor.PermissiveSettings;
import io.reviewloop.model.Diagnosis;
import io.reviewloop.model.Prose;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import org.jspecify.annotations.Nullable;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

@Command(
        name = "doctor",
        description =
                "Checks the set-up, and names the remedy for what is wrong. It needs no running service, and writes nothing to GitHub.",
        customSynopsis = "reviewloop doctor [PULL_REQUEST] [--json] [--setting=value...]")
final class DoctorCommand implements Callable<Integer> {
    @Parameters(
            paramLabel = "PULL_REQUEST",
            description = "Also check the token's permissions for it. Settings are as for serve.")
    private List<String> words = new ArrayList<>();

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    private final ReviewLoopCommand.Examiner examiner;
    private final Shell shell;
    private final Screen out;
    private final List<Diagnosis> found = new ArrayList<>();

    DoctorCommand(ReviewLoopCommand.Examiner examiner, Shell shell) {
        this.examiner = examiner;
        this.shell = shell;
        this.out = Screen.plain(shell.out());
    }

    @Override
    public Integer call() {
        var arguments = Arguments.of(words);
        Optional<String> fault = arguments.fault(0, 1, "Name one pull request at most.");
        if (fault.isPresent()) {
            Screen.plain(shell.err()).line(fault.get());
            return ExitCode.USAGE;
        }
        try (var unused = new Interruption()) {
            examine(
                    arguments.settings(),
                    arguments.operands().stream().findFirst().orElse(null));
        } catch (IOException e) {
            report(Diagnosis.failure(
                    "doctor",
                    "A temporary folder cannot be used (%s).".formatted(e),
                    "Check TMPDIR and the free disk space."));
        } catch (CancellationException e) {
            return ExitCode.SOFTWARE;
        }
        boolean healthy = found.stream().noneMatch(diagnosis -> diagnosis.level() == Diagnosis.Level.FAILURE);
        if (json) {
            printJson(healthy);
        }
        return healthy ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    private void examine(List<String> settings, @Nullable String pullRequest) throws IOException {
        Path scratch = Files.createTempDirectory("reviewloop-doctor");
        try {
            examiner.examine(settings, pullRequest, scratch, this::report).ifPresent(this::plugin);
        } finally {
            FileSystemUtils.deleteRecursively(scratch);
        }
        new PermissiveSettings(shell.environment(), PluginCommand.plugin(shell).copilotHome(), shell.home())
                .examine()
                .forEach(this::report);
    }

    private void plugin(Path dataFolder) {
        if (PluginCommand.plugin(shell).isInstalled()) {
            PluginCommand.status(shell, dataFolder).forEach(this::report);
        } else {
            report(Diagnosis.skipped(
                    "plugin", "It is optional, and not installed. `reviewloop plugin install` adds it."));
        }
    }

    /** At once, since some checks take seconds. */
    private void report(Diagnosis diagnosis) {
        found.add(diagnosis);
        if (!json) {
            out.line("%-8s %-17s %s"
                    .formatted(diagnosis.level(), diagnosis.check(), Prose.oneLine(diagnosis.message())));
            out.block(" ".repeat(27), diagnosis.remedy());
        }
    }

    private void printJson(boolean healthy) {
        ObjectNode result = Json.object().put("healthy", healthy);
        ArrayNode checks = result.putArray("checks");
        found.forEach(each -> checks.addObject()
                .put("check", each.check())
                .put("level", each.level().name())
                .put("message", each.message())
                .put("remedy", each.remedy()));
        out.json(result);
    }
}
