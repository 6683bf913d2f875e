package io.reviewloop.workspace.testreport;

import static java.util.Objects.requireNonNull;

import java.util.EnumMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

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
     * Reads every format, since one command may start several runners. Empty if no test or build error is recognised.
     * The command must be expanded by {@link ScriptCallExpander}, and its whole output must have no colour codes.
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
        Map<TestReportFormat, TestRunnerReport> reports = new EnumMap<>(TestReportFormat.class);
        for (TestReportFormat format : TestReportFormat.values()) {
            var report = new TestRunnerReport(format);
            switch (format) {
                case JUNIT_XML -> JunitXmlReader.read(junitXml, report);
                case TAP -> TapOutputReader.read(lines, report);
                case NODE_SPEC -> NodeTestOutputReader.read(lines, report);
                case PYTEST -> PytestOutputReader.read(lines, report);
                case UNITTEST -> UnittestReader.read(lines, report);
                case GO -> GoTestReader.read(output, report);
                case CARGO -> CargoTestReader.read(command, lines, report);
                case JEST -> JestOutputReader.read(lines, report);
                case VITEST -> VitestOutputReader.read(lines, report);
                case MOCHA -> MochaOutputReader.read(lines, report);
            }
            reports.put(format, report);
        }
        boolean readToEnd = reports.values().stream().noneMatch(report -> report.stoppedEarly || report.omitsPasses);
        reports.values().removeIf(TestRunnerReport::isEmpty);
        Set<String> errors = new HashSet<>();
        reports.values().forEach(report -> errors.addAll(report.errors));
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
        Set<TestReportFormat> failing = new HashSet<>(reports.keySet());
        failing.removeIf(format -> format == TestReportFormat.JUNIT_XML
                || requireNonNull(reports.get(format)).failures.isEmpty());
        boolean complete = readToEnd && !IncompleteRunDetector.mayBeIncomplete(command, exitedZero, lines, failing);
        return Optional.of(new TestResults(reports, errors, complete));
    }
}
