package io.reviewloop.workspace.testreport;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.StringUtils;

/** Reads pytest's default, quiet and verbose output. */
final class PytestOutputReader {
    private static final Pattern SUMMARY = Pattern.compile(
            "(?:=+ )?\\d+ (?:passed|failed|skipped|errors?|xfailed|xpassed|deselected)\\b.* in [\\d.]+ ?s.*");
    private static final Pattern LISTED = Pattern.compile(
            "(FAILED|ERROR|SUBFAILED[(\\[].*?[)\\]]) (\\S+\\.\\w+(?:::[^\\s\\[]+(?:\\[.*?])?)?)(?: - (.*))?");
    private static final Pattern PASSED = Pattern.compile("(\\S+::.*) PASSED(?: .*)?|\\[gw\\d+] .*PASSED (\\S+::.*)");
    private static final Pattern PROGRESS = Pattern.compile("(?:(\\S+\\.py) )?([-.,FEsxXuy]+) +\\[ *\\d+%]");
    private static final Pattern SECTION = Pattern.compile("_+ (.*[^_ ].*) _+");

    private PytestOutputReader() {}

    static void read(List<String> output, TestRunnerReport report) {
        List<String> lines = withoutInnerSessions(output);
        Map<String, Deque<String>> messages = new LinkedHashMap<>();
        String file = "";
        boolean running = false;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher listed = LISTED.matcher(line);
            Matcher passed = PASSED.matcher(line);
            Matcher progress = PROGRESS.matcher(line);
            Matcher section = SECTION.matcher(line);
            if (startsSession(line)) {
                running = true;
            } else if (SUMMARY.matcher(line).matches()) {
                running = false;
                report.addCounts(line, "passed", "skipped|xfailed|deselected", "failed|errors?");
            } else if (line.matches("!+ .* !+|INTERNALERROR>.*")) {
                report.stoppedEarly = true;
            } else if (section.matches()) {
                // These messages are preferred, because the list of failures cuts its own at the terminal's width.
                String heading = section.group(1).replaceFirst("^ERROR at \\w+ of ", "");
                Stream<String> details = TestOutputLines.after(lines, i)
                        .takeWhile(SECTION.asMatchPredicate().negate());
                String message = TestOutputLines.firstNonBlank(details.filter(next -> next.startsWith("E ")));
                messages.computeIfAbsent(heading, key -> new ArrayDeque<>()).add(message);
                if (line.contains("_ ERROR at ")
                        || TestOutputLines.after(lines, i)
                                .takeWhile(SECTION.asMatchPredicate().negate())
                                .anyMatch(next -> next.endsWith(": in setUp") || next.endsWith("def setUp(self):"))) {
                    report.failedInSetUp.add(heading);
                }
            } else if (listed.matches()) {
                String name = listed.group(2);
                if (name.contains("::")) {
                    String subtest = listed.group(1).replaceFirst("^[A-Z]+", "");
                    name = (name + " " + subtest).strip();
                    String heading = name.substring(name.indexOf("::") + 2).replace("::", ".");
                    String message =
                            messages.getOrDefault(heading, new ArrayDeque<>()).poll();
                    report.addFailure(name, message == null || message.isEmpty() ? line : message);
                } else if (name.endsWith(".py")) {
                    report.errors.add(name);
                }
            } else if (passed.matches()) {
                report.passed.add(passed.group(passed.group(1) == null ? 2 : 1));
            } else if (progress.matches()) {
                file = progress.group(1) == null ? file : progress.group(1);
                report.passed.addAll(Collections.nCopies(StringUtils.countOccurrencesOf(progress.group(2), "."), file));
            }
        }
        if (report.failedCount > 0 && report.failures.isEmpty() && report.errors.isEmpty()) {
            // An option such as -rs leaves the failures out of the list at the end.
            messages.forEach((heading, texts) -> {
                if (heading.startsWith("ERROR collecting ")) {
                    report.errors.add(heading);
                } else {
                    texts.forEach(text -> report.addFailure(heading, text));
                }
            });
        }
        report.stoppedEarly |= running;
        report.checkFailureCount();
    }

    private static boolean startsSession(String line) {
        return line.endsWith("=") && line.contains(" test session starts ");
    }

    /** Removes the nested sessions that a plugin's tests start. One that never ends takes all later lines with it. */
    private static List<String> withoutInnerSessions(List<String> lines) {
        List<String> outer = new ArrayList<>();
        int depth = 0;
        for (String line : lines) {
            depth += startsSession(line) ? 1 : 0;
            if (depth <= 1) {
                outer.add(line);
            }
            depth -= depth > 0 && (SUMMARY.matcher(line).matches() || line.contains("= no tests ran in ")) ? 1 : 0;
        }
        return outer;
    }
}
