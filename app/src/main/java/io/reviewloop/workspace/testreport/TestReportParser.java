package io.reviewloop.workspace.testreport;

import java.util.HashSet;
import java.util.List;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

/** Reads the results of a command's tests from its output and from the reports that it wrote. */
public final class TestReportParser {
    private static final Pattern BUILD_ERROR = Pattern.compile(String.join(
            "|",
            "^\\[ERROR] COMPILATION ERROR",
            "^\\[ERROR] Failed to execute goal (?!\\S*(?:surefire|failsafe))\\S+",
            "^> Task \\S*:compile\\w* FAILED",
            "^error: could not compile `[^`]*`",
            "^FAIL\\s+\\S+ \\[(?:build|setup) failed]",
            "^ImportError while loading conftest",
            "^(?:\\S+ (?:- )?)?error TS\\d+",
            "^ ?Exception during run:"));

    private TestReportParser() {}

    /**
     * Reads every format that occurs, since one command may start several runners.
     *
     * @param command as {@link ScriptCallExpander} expands it
     * @param output the command's whole standard output and error, without colour codes
     * @param junitXml the XML files that the command wrote; those that are not JUnit reports are ignored
     * @return empty when neither tests nor a build error can be recognised
     */
    public static Optional<TestResults> read(String command, String output, List<String> junitXml) {
        return read(command, false, output, junitXml);
    }

    /** Whether the reports of a command that exited with 0 need to be read. */
    public static boolean mayHideFailure(String command, String output) {
        return IncompleteRunDetector.mayHideFailure(command, TestOutputLines.split(output));
    }

    /** Reads the reports of a command that exited with 0. Empty unless they show a failure. */
    public static Optional<TestResults> readHiddenFailure(String command, String output, List<String> junitXml) {
        return read(command, true, output, junitXml).filter(TestResults::showsFailure);
    }

    private static Optional<TestResults> read(
            String command, boolean exitedZero, String output, List<String> junitXml) {
        List<String> lines = TestOutputLines.split(output);
        List<TestRunnerReport> all = List.of(
                JunitXmlReader.read(junitXml),
                TapOutputReader.read(lines),
                NodeTestOutputReader.read(lines),
                PytestOutputReader.read(lines),
                UnittestReader.read(lines),
                GoTestReader.read(output),
                CargoTestReader.read(command, lines),
                JestOutputReader.read(lines),
                VitestOutputReader.read(lines),
                MochaOutputReader.read(lines));
        List<TestRunnerReport> reports =
                all.stream().filter(report -> !report.isEmpty()).toList();
        Set<String> errors = new HashSet<>();
        reports.forEach(report -> errors.addAll(report.errors));
        for (int i = 0; i < lines.size(); i++) {
            String line = lines.get(i);
            Matcher error = BUILD_ERROR.matcher(line);
            if (error.lookingAt()) {
                errors.add(error.group().replaceAll("\\(\\d+,\\d+\\)|:\\d+:\\d+", ""));
            }
            // With --continue, another Gradle task can fail beside the tests.
            if (line.startsWith("Execution failed for task ")
                    && !TestOutputLines.messageAfter(lines, i).startsWith("> There were failing tests")) {
                errors.add(line);
            }
        }
        if (reports.isEmpty() && errors.isEmpty()) {
            return Optional.empty();
        }
        Set<TestReportFormat> failing = reports.stream()
                .filter(report -> !report.failures.isEmpty() && report.format != TestReportFormat.JUNIT_XML)
                .map(report -> report.format)
                .collect(Collectors.toSet());
        boolean complete = all.stream().noneMatch(report -> report.stoppedEarly || report.omitsPasses)
                && !IncompleteRunDetector.mayBeIncomplete(command, exitedZero, lines, failing);
        return Optional.of(new TestResults(reports, errors, complete));
    }
}
