package io.reviewloop.ui.cli;

import io.reviewloop.platform.DoctorResult;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.function.Consumer;
import org.springframework.util.FileSystemUtils;
import picocli.CommandLine.ExitCode;

/**
 * Prints the results of {@code doctor} and {@code check}. In text mode each result is printed immediately, because some
 * checks take minutes.
 */
final class DiagnosisPrinter implements Consumer<DoctorResult> {
    /** A set of checks, which may keep temporary files in {@code scratch}. */
    interface Checks {
        void run(Path scratch) throws IOException;
    }

    private static final String INDENT = " ".repeat(27);

    private final TerminalPrinter out;
    private final boolean json;
    private final List<DoctorResult> diagnoses = new ArrayList<>();

    DiagnosisPrinter(TerminalPrinter out, boolean json) {
        this.out = out;
        this.json = json;
    }

    /** Runs the checks and returns the exit status. */
    int run(String command, Checks checks) {
        try (var unused = new InterruptOnShutdown()) {
            Path scratch = Files.createTempDirectory("reviewloop-" + command);
            try {
                checks.run(scratch);
            } finally {
                FileSystemUtils.deleteRecursively(scratch);
            }
        } catch (IOException e) {
            accept(DoctorResult.failure(
                    command,
                    "A temporary folder cannot be used (%s).".formatted(e),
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

    @Override
    public void accept(DoctorResult diagnosis) {
        diagnoses.add(diagnosis);
        if (!json) {
            String[] lines = diagnosis.message().split("\\R", 2);
            out.line("%-8s %-17s %s".formatted(diagnosis.level(), diagnosis.check(), lines[0]));
            out.block(INDENT, lines.length > 1 ? lines[1] : "");
            out.block(INDENT, diagnosis.remedy());
        }
    }
}
