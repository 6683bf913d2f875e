package io.reviewloop.workspace.testreport;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads Mocha's spec and dot reporters. */
final class MochaOutputReader {
    private static final Pattern PASSING = Pattern.compile(" {2}\\d+ passing \\(.*\\)");
    private static final Pattern FAILURE = Pattern.compile(" {2}\\d+\\) .*");

    private MochaOutputReader() {}

    static void read(List<String> lines, TestRunnerReport report) {
        if (lines.stream().noneMatch(line -> PASSING.matcher(line).matches())) {
            return;
        }
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (PASSING.matcher(line).matches() || line.matches(" {2}\\d+ (?:pending|failing)")) {
                report.addCounts(line, "passing", "pending", "failing");
            } else if (line.matches(" +[✔✓] .*")) {
                // Suite titles cannot be distinguished from the tests' own output, so they are left out of the name.
                report.passed.add(TestOutputLines.withoutDuration(line));
            } else if (report.failures.size() < report.failedCount
                    && FAILURE.matcher(line).matches()) {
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
        report.checkFailureCount();
    }
}
