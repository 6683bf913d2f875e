package io.reviewloop.workspace.testreport;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads the spec reporter of {@code node --test}. */
final class NodeTestOutputReader {
    private static final Pattern RESULT = Pattern.compile(" *([✔✖﹣▶⚠]) (.*?)(?: \\([\\d.]+ms\\))?( # .*)?");

    private NodeTestOutputReader() {}

    static void read(List<String> lines, TestRunnerReport report) {
        if (lines.stream().noneMatch(line -> line.startsWith("ℹ tests "))) {
            return;
        }
        // Messages are read from the list after the summary, the only place that has them in every version of Node.js.
        boolean inFailureList = false;
        long failed = 0;
        SuiteStack parents = new SuiteStack();
        Map<String, Deque<String>> fullNames = new HashMap<>();
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher result = RESULT.matcher(line);
            if (line.equals("✖ failing tests:")) {
                inFailureList = true;
            } else if (line.matches("ℹ (?:fail|cancelled) \\d{1,9}")) {
                report.stoppedEarly |= line.contains("cancelled") && !line.endsWith(" 0");
                failed += Long.parseLong(line.substring(line.lastIndexOf(' ') + 1));
            } else if (result.matches()) {
                String mark = result.group(1);
                String title = result.group(2);
                int indent = TestOutputLines.indent(line);
                if (mark.equals("▶")) {
                    parents.open(indent, title);
                } else if (result.group(3) != null || mark.equals("﹣")) {
                    report.skipped += inFailureList ? 0 : 1;
                } else if (mark.equals("✔")) {
                    report.passed.add(parents.fullName(indent, title));
                } else if (inFailureList) {
                    String name =
                            fullNames.getOrDefault(title, new ArrayDeque<>()).poll();
                    String message = TestOutputLines.messageAfter(lines, i);
                    if (message.equals("'test failed'")) {
                        report.errors.add(title);
                    } else {
                        report.addFailure(name == null ? title : name, message);
                        report.addStackFrames(
                                name == null ? title : name,
                                TestOutputLines.after(lines, i).takeWhile(next -> !next.startsWith("✖ ")));
                    }
                } else {
                    failed -= parents.endsSuite(indent, title) ? 1 : 0;
                    fullNames.computeIfAbsent(title, key -> new ArrayDeque<>()).add(parents.fullName(indent, title));
                }
            }
        }
        report.stoppedEarly |= report.failures.size() < failed;
    }
}
