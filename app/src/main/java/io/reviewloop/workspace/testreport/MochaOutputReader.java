package io.reviewloop.workspace.testreport;

import static io.reviewloop.workspace.testreport.TestOutputLines.count;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads Mocha's spec and dot reporters. */
final class MochaOutputReader {
    private static final Pattern PASSING = Pattern.compile(" {2}\\d+ passing \\(.*\\)");
    private static final Pattern FAILURE = Pattern.compile(" {2}\\d+\\) .*");

    private MochaOutputReader() {}

    static TestRunnerReport read(List<String> lines) {
        var report = new TestRunnerReport(TestReportFormat.MOCHA);
        if (lines.stream().noneMatch(line -> PASSING.matcher(line).matches())) {
            return report;
        }
        long failed = 0;
        int listed = 0;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (PASSING.matcher(line).matches() || line.matches(" {2}\\d+ (?:pending|failing)")) {
                report.passedCount += count(line, "passing");
                report.skipped += count(line, "pending");
                failed += count(line, "failing");
            } else if (line.matches(" +[✔✓] .*")) {
                // Suite titles cannot be distinguished from the tests' own output, so they are left out of the name.
                report.passed.add(TestOutputLines.withoutDuration(line));
            } else if (listed < failed && FAILURE.matcher(line).matches()) {
                listed++;
                int last = i;
                while (last + 1 < lines.size()
                        && !lines.get(last).endsWith(":")
                        && !FAILURE.matcher(lines.get(last + 1)).matches()) {
                    last++;
                }
                String name = lines.subList(i, last + 1).stream()
                        .map(String::strip)
                        .collect(Collectors.joining(" > "))
                        .replaceAll("^\\d+\\) |:$", "");
                report.addFailure(name, TestOutputLines.messageAfter(lines, last));
                // A failing hook or an uncaught error ends the rest of its suite.
                report.stoppedEarly |= name.contains("\" hook") || name.contains("Uncaught error outside");
            }
        }
        report.expectFailures(failed);
        return report;
    }
}
