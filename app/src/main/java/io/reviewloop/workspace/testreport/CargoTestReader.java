package io.reviewloop.workspace.testreport;

import static io.reviewloop.workspace.testreport.TestOutputLines.firstNonBlank;
import static io.reviewloop.workspace.testreport.TestOutputLines.normalizeMessage;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads {@code cargo test}. */
final class CargoTestReader {
    private static final Pattern RESULT = Pattern.compile("test (.+) \\.\\.\\. ok");
    private static final Pattern BINARY = Pattern.compile(" +(?:Running|Doc-tests) .*");
    private static final Pattern FAILURE = Pattern.compile("---- (.+) stdout ----");
    private static final Pattern TARGET = Pattern.compile(" --(?:lib|doc|bin|test)(?=[ =]|$)");

    private CargoTestReader() {}

    static void read(String command, List<String> lines, TestRunnerReport report) {
        String binary = "";
        int unfinished = 0;
        boolean mayHaveSkippedBinaries = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher result = RESULT.matcher(line);
            Matcher failure = FAILURE.matcher(line);
            if (BINARY.matcher(line).matches()) {
                binary = line.strip()
                                .replaceFirst("^Running (?:unittests )?", "")
                                .replaceFirst(" \\(.*", "") + ": ";
            } else if (line.matches("running \\d+ tests?")) {
                unfinished++;
            } else if (result.matches()) {
                report.passed.add(binary + normalizeMessage(result.group(1)));
            } else if (failure.matches()) {
                List<String> details = TestOutputLines.after(lines, i)
                        .takeWhile(next -> !FAILURE.matcher(next).matches())
                        .toList();
                String panic = firstNonBlank(details.stream()
                        .dropWhile(next -> !next.contains(" panicked at "))
                        .filter(next -> !next.contains(" panicked at ") || !next.endsWith(":")));
                report.addFailure(
                        binary + normalizeMessage(failure.group(1)),
                        panic.isEmpty() ? firstNonBlank(details.stream()) : panic);
            } else if (line.startsWith("test result: ")) {
                unfinished--;
                report.addCounts(line, "passed", "ignored", "failed");
            } else if (line.matches("error: (?:doc)?test failed.*")) {
                // Cargo does not list the binaries that it skipped. Only one package's doctests are known to run last.
                boolean oneTarget = TARGET.matcher(command).results().count() == 1;
                mayHaveSkippedBinaries = line.contains("-p ") || !(line.contains("--doc") || oneTarget);
            } else if (line.matches("error: \\d+ targets? failed:")) {
                mayHaveSkippedBinaries = false;
            }
        }
        report.stoppedEarly |= mayHaveSkippedBinaries || (unfinished != 0 && !report.isEmpty());
        report.checkFailureCount();
    }
}
