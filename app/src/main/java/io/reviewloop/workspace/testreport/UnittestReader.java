package io.reviewloop.workspace.testreport;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads the output of Python's unittest. */
final class UnittestReader {
    private static final Pattern RAN = Pattern.compile("Ran \\d+ tests? in [\\d.]+s");
    private static final Pattern TALLY =
            Pattern.compile("(?:\\(|, )(failures|errors|skipped|expected failures|unexpected successes)=(\\d{1,9})");

    private UnittestReader() {}

    static void read(List<String> lines, TestRunnerReport report) {
        Set<String> failedInRun = new HashSet<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            if (line.endsWith(") ... ok")) {
                report.passed.add(line);
            } else if (line.matches("(?:FAIL|ERROR): .*")
                    && i > 0
                    && lines.get(i - 1).startsWith("======")) {
                String name = line.substring(line.indexOf(' ') + 1);
                if (name.contains("_FailedTest") || name.matches("(?:setUp|tearDown)(?:Class|Module) .*")) {
                    report.errors.add(name);
                } else {
                    if (TestOutputLines.after(lines, i)
                            .takeWhile(next -> !next.startsWith("======"))
                            .anyMatch(next -> next.matches(" +File .*, in (?:asyncS|s)etUp"))) {
                        report.failedInSetUp.add(name);
                    }
                    // Each failing subtest is listed, but the total counts its test once.
                    failedInRun.add(name.substring(0, name.indexOf(')') + 1));
                    Stream<String> trace =
                            TestOutputLines.after(lines, i).dropWhile(next -> !next.startsWith("Traceback"));
                    report.addFailure(
                            name, TestOutputLines.firstNonBlank(trace.skip(1).filter(next -> !next.startsWith(" "))));
                }
            } else if (RAN.matcher(line).matches()) {
                report.passedCount += TestOutputLines.count(line, "tests?") - failedInRun.size();
                failedInRun.clear();
                Matcher tally = TALLY.matcher(TestOutputLines.messageAfter(lines, i));
                while (tally.find()) {
                    long count = Long.parseLong(tally.group(2));
                    if (tally.group(1).equals("skipped") || tally.group(1).equals("expected failures")) {
                        report.skipped += count;
                        report.passedCount -= count;
                    } else {
                        report.failedCount += count;
                    }
                }
            }
        }
        report.checkFailureCount();
    }
}
