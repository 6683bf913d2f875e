package io.reviewloop.ui.cli;

import io.reviewloop.platform.DoctorResult;
import io.reviewloop.platform.messages.IoErrorText;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.ExitCode;
import picocli.CommandLine.Option;

/** The base class of {@code doctor} and {@code check}. Text is printed at once, because some checks take minutes. */
abstract class DiagnosisCommand extends SettingsCommand {
    private static final String INDENT = " ".repeat(27);

    @Option(names = "--json", description = "Print the result as JSON.")
    private boolean json;

    private final List<DoctorResult> diagnoses = new ArrayList<>();

    /** Passes each result to {@link #report}. The checks may keep temporary files in {@code scratch}. */
    abstract void runChecks(List<String> settings, Path scratch) throws IOException;

    @Override
    final int run(List<String> settings) {
        try (var unused = new InterruptOnShutdown()) {
            Path scratch = Files.createTempDirectory("reviewloop-" + spec.name());
            try {
                runChecks(settings, scratch);
            } finally {
                FileSystemUtils.deleteRecursively(scratch);
            }
        } catch (IOException e) {
            report(DoctorResult.failure(
                    spec.name(),
                    "A temporary folder cannot be used (%s).".formatted(IoErrorText.of(e)),
                    "Check TMPDIR and the free disk space."));
        } catch (CancellationException e) {
            return ExitCode.SOFTWARE;
        }
        boolean healthy = diagnoses.stream().noneMatch(diagnosis -> diagnosis.level() == DoctorResult.Level.FAILURE);
        if (json) {
            out.json(JsonTrees.object().put("healthy", healthy).putPOJO("checks", diagnoses));
        }
        return healthy ? ExitCode.OK : ExitCode.SOFTWARE;
    }

    final void report(DoctorResult diagnosis) {
        diagnoses.add(diagnosis);
        if (!json) {
            String[] lines = diagnosis.message().split("\\R", 2);
            out.line("%-8s %-17s %s".formatted(diagnosis.level(), diagnosis.check(), lines[0]));
            out.block(INDENT, lines.length > 1 ? lines[1] : "");
            out.block(INDENT, diagnosis.remedy());
        }
    }
}
