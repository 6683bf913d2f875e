package io.reviewloop.testreport;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads Jest's default and verbose output. */
final class JestReader {
    private static final Pattern FILE = Pattern.compile("(PASS|FAIL) (.+?)(?: \\(\\d.*\\))?");
    private static final Pattern SUITES = Pattern.compile("Test Suites: .*");

    private JestReader() {}

    static Report read(List<String> lines) {
        Report report = new Report(Format.JEST);
        if (lines.stream().noneMatch(line -> SUITES.matcher(line).matches())) {
            return report;
        }
        String file = "";
        long failed = 0;
        boolean repeating = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher heading = FILE.matcher(line);
            if (SUITES.matcher(line).matches()) {
                repeating = false;
                report.stoppedEarly |= line.contains(" of ")
                        && Lines.count(line, "(?:failed|passed|skipped)") != Lines.count(line, "total");
            } else if (line.startsWith("Tests: ")) {
                report.passedCount += Lines.count(line, "passed");
                report.skipped += Lines.count(line, "(?:skipped|todo)");
                failed += Lines.count(line, "failed");
            } else if (repeating || line.equals("Summary of all failing tests")) {
                repeating = true;
            } else if (heading.matches()) {
                file = heading.group(2);
                if (heading.group(1).equals("PASS")) {
                    report.passed.add(file);
                }
            } else if (line.strip().startsWith("✓ ")) {
                report.passed.add(file + " › " + Lines.withoutDuration(line.strip()));
            } else if (line.equals("  ● Test suite failed to run")) {
                report.errors.add(file);
            } else if (line.startsWith("Jest: ") && line.contains("threshold")) {
                report.errors.add("coverage threshold");
            } else if (line.startsWith("  ● ") && !line.equals("  ● Console")) {
                report.fail(file + " › " + line.substring(4), Lines.first(Lines.after(lines, i)));
            }
        }
        report.expectFailures(failed);
        return report;
    }
}
