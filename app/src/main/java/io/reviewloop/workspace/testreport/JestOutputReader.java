package io.reviewloop.workspace.testreport;

import static io.reviewloop.workspace.testreport.TestOutputLines.count;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Jest's default and verbose output. */
final class JestOutputReader {
    private static final Pattern FILE = Pattern.compile("(PASS|FAIL) (.+?)(?: \\(\\d.*\\))?");
    private static final Pattern SUITES = Pattern.compile("Test Suites: .*");

    private JestOutputReader() {}

    static void read(List<String> lines, TestRunnerReport report) {
        if (lines.stream().noneMatch(line -> SUITES.matcher(line).matches())) {
            return;
        }
        String file = "";
        boolean repeating = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher heading = FILE.matcher(line);
            if (SUITES.matcher(line).matches()) {
                repeating = false;
                report.stoppedEarly |=
                        line.contains(" of ") && count(line, "failed|passed|skipped") != count(line, "total");
            } else if (line.startsWith("Tests: ")) {
                report.addCounts(line, "passed", "skipped|todo", "failed");
            } else if (repeating || line.equals("Summary of all failing tests")) {
                repeating = true;
            } else if (heading.matches()) {
                file = heading.group(2);
                if (heading.group(1).equals("PASS")) {
                    report.passed.add(file);
                }
            } else if (line.strip().startsWith("✓ ")) {
                report.passed.add(file + " › " + TestOutputLines.withoutDuration(line.strip()));
            } else if (line.equals("  ● Test suite failed to run")) {
                report.errors.add(file);
            } else if (line.startsWith("Jest: ") && line.contains("threshold")) {
                report.errors.add("coverage threshold");
            } else if (line.startsWith("  ● ") && !line.equals("  ● Console")) {
                String name = file + " › " + line.substring(4);
                report.addFailure(name, TestOutputLines.messageAfter(lines, i));
                report.addStackFrames(
                        name, TestOutputLines.after(lines, i).takeWhile(next -> !next.startsWith("  ● ")));
            }
        }
        report.checkFailureCount();
    }
}
