package io.reviewloop.workspace.testreport;

import static io.reviewloop.workspace.testreport.TestOutputLines.count;

import java.util.Collections;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads Vitest's default and verbose output. */
final class VitestOutputReader {
    private static final Pattern FILE = Pattern.compile(" [✓❯] (.+) \\((\\d{1,5}) tests?(.*?)\\).*");
    private static final Pattern TOTALS = Pattern.compile(" +(Test Files|Tests) {2}(.*?)(?: \\((\\d{1,9})\\))?");
    private static final String FAILURE = " FAIL  ";

    private VitestOutputReader() {}

    static void read(List<String> lines, TestRunnerReport report) {
        if (lines.stream().noneMatch(line -> line.startsWith(" Test Files  "))) {
            return;
        }
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher file = FILE.matcher(line);
            Matcher totals = TOTALS.matcher(line);
            if (file.matches()) {
                long passed = Long.parseLong(file.group(2)) - count(file.group(3), "failed|skipped|todo");
                report.passed.addAll(Collections.nCopies((int) Math.max(0, passed), file.group(1)));
            } else if (line.startsWith(" ✓ ") && line.contains(" > ")) {
                report.passed.add(TestOutputLines.withoutDuration(line));
            } else if (line.startsWith(FAILURE)) {
                String name = line.substring(FAILURE.length());
                if (name.contains(" > ")) {
                    // Vitest lists tests with the same error together, above that error.
                    Stream<String> details = TestOutputLines.after(lines, i).filter(next -> !next.startsWith(FAILURE));
                    report.addFailure(name, TestOutputLines.firstNonBlank(details));
                    report.addStackFrames(
                            name, TestOutputLines.after(lines, i).takeWhile(next -> !next.startsWith("⎯")));
                } else {
                    report.errors.add(name);
                }
            } else if (line.matches(" +Errors {2}\\d+ errors?")) {
                report.errors.add("unhandled errors");
            } else if (totals.matches()) {
                report.stoppedEarly |= totals.group(3) != null
                        && count(line, "failed|passed|skipped|todo|expected fail") != Long.parseLong(totals.group(3));
                if (totals.group(1).equals("Tests")) {
                    report.addCounts(line, "passed", "skipped|todo", "failed");
                }
            }
        }
        report.checkFailureCount();
    }
}
