package io.reviewloop.workspace.testreport;

import static io.reviewloop.workspace.testreport.TestOutputLines.after;
import static io.reviewloop.workspace.testreport.TestOutputLines.count;
import static java.util.stream.Collectors.joining;

import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Reads TAP with nested subtests, and the summary that prove prints instead of TAP. */
final class TapOutputReader {
    private static final Pattern RESULT = Pattern.compile("( *)(not )?ok(?: (\\d+))?(?: (?:- )?(.*))?");
    private static final Pattern PLAN = Pattern.compile("1\\.\\.(\\d{1,9})(?: *#.*)?");
    private static final Pattern TAP_ONLY = Pattern.compile("^(?:TAP version|not ok)");
    private static final Pattern DIRECTIVE = Pattern.compile("(?i)(?:^| )# *(?:skip|todo)");
    private static final Pattern PROVE_FILE = Pattern.compile("(\\S+) +\\(Wstat: .*Tests: \\d+ Failed: (\\d+)\\)");
    private static final Pattern PROVE_TOTAL = Pattern.compile("Files=\\d+, Tests=(\\d{1,9}),.*");

    private TapOutputReader() {}

    static void read(List<String> lines, TestRunnerReport report) {
        if (lines.stream().anyMatch(line -> PROVE_TOTAL.matcher(line).matches())) {
            readProve(lines, report);
        } else if (lines.stream().anyMatch(PLAN.asMatchPredicate().or(TAP_ONLY.asPredicate()))) {
            readTap(lines, report);
        }
    }

    private static void readTap(List<String> lines, TestRunnerReport report) {
        SuiteStack parents = new SuiteStack();
        long resultsMinusPlanned = 0;
        boolean planned = false;
        int yamlIndent = -1;
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            String text = line.strip();
            int indent = TestOutputLines.indent(line);
            if (yamlIndent >= 0 && (text.isEmpty() || indent >= yamlIndent)) {
                yamlIndent = indent == yamlIndent && text.equals("...") ? -1 : yamlIndent;
                continue;
            }
            yamlIndent = indent > 0 && text.equals("---") ? indent : -1;
            Matcher plan = PLAN.matcher(line);
            Matcher result = RESULT.matcher(line);
            if (plan.matches()) {
                planned = true;
                resultsMinusPlanned -= Long.parseLong(plan.group(1));
            } else if (text.startsWith("# Subtest: ")) {
                parents.open(indent, text.substring("# Subtest: ".length()));
            } else if (text.startsWith("Bail out!") || text.matches("# cancelled [1-9]\\d*")) {
                report.stoppedEarly = true;
            } else if (result.matches() && !line.startsWith("ok  \t")) {
                resultsMinusPlanned += indent == 0 ? 1 : 0;
                String title = result.group(4) == null ? "" : result.group(4);
                String name = parents.fullName(indent, title.replaceFirst(" # time=.*", ""));
                if (DIRECTIVE.matcher(title).find()) {
                    report.skipped++;
                } else if (result.group(2) == null) {
                    report.passed.add(name);
                } else {
                    List<String> details = after(lines, i)
                            .takeWhile(next -> !RESULT.matcher(next).matches()
                                    && !next.strip().equals("..."))
                            .map(String::strip)
                            .toList();
                    readFailure(name.isEmpty() ? "test " + result.group(3) : name, details, report);
                }
            }
        }
        report.stoppedEarly |= !planned || resultsMinusPlanned != 0;
    }

    private static void readFailure(String name, List<String> details, TestRunnerReport report) {
        if (details.contains("failureType: 'subtestsFailed'")) {
            return;
        }
        if (details.contains("failureType: 'hookFailed'")
                || details.stream().anyMatch(line -> line.startsWith("exitCode:"))) {
            report.errors.add(name);
            return;
        }
        for (int i = 0; i < details.size(); i++) {
            if (details.get(i).matches("(?:error|message|actual):.*")) {
                boolean block = details.get(i).matches("\\w+: +[|>][-+]?");
                report.addFailure(name, block ? TestOutputLines.messageAfter(details, i) : details.get(i));
                return;
            }
        }
        // Without a YAML block the message is in the comments, which bats and Test::More start with the location.
        Stream<String> comments = details.stream()
                .takeWhile(line -> line.startsWith("#"))
                .filter(line -> !line.matches("# (?:tests|pass|fail|Subtest:|Looks like) .*"));
        report.addFailure(name, comments.limit(4).collect(joining(" ")));
    }

    private static void readProve(List<String> lines, TestRunnerReport report) {
        String file = "";
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher summary = PROVE_FILE.matcher(line);
            Matcher total = PROVE_TOTAL.matcher(line);
            report.failedCount += summary.matches() ? count(summary.group(2) + " failed", "failed") : 0;
            if (line.matches("\\S+ \\.+ ok")) {
                report.passed.add(line.substring(0, line.indexOf(' ')));
            } else if (line.matches("\\S+ \\.+ skipped.*")) {
                report.skipped++;
            } else if (line.startsWith("  Parse errors:")
                    || (summary.matches() && summary.group(2).equals("0"))) {
                report.errors.add(summary.matches() ? summary.group(1) : file);
            } else if (summary.matches()) {
                file = summary.group(1);
            } else if (line.matches(" *# +Failed test.*")) {
                String name = TestOutputLines.normalizeMessage(line.replaceFirst(" *# +Failed test ?", ""));
                Stream<String> details = after(lines, i + 1).takeWhile(next -> next.matches(" *# {3,}.*"));
                report.addFailure(name, TestOutputLines.firstNonBlank(details));
            } else if (total.matches()) {
                report.passedCount += Long.parseLong(total.group(1));
            }
            report.skipped += count(line.contains("less ") ? line : "", "skipped");
            report.stoppedEarly |= line.startsWith("Bailout called");
        }
        report.passedCount -= report.failures.size();
        report.checkFailureCount();
    }
}
