package io.reviewloop.workspace.testreport;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The tests of one run of one command, which may have started several runners. */
public final class TestResults {
    private final Map<TestReportFormat, TestRunnerReport> reports;
    private final Set<String> errors;
    private final boolean complete;
    private final List<String> failedNames;

    TestResults(Map<TestReportFormat, TestRunnerReport> reports, Set<String> errors, boolean complete) {
        this.reports = reports;
        this.errors = Set.copyOf(errors);
        this.complete = complete && errors.isEmpty();
        this.failedNames = failedNames(reports);
    }

    /** How many tests failed. Build errors are not counted. */
    public int failed() {
        return failedNames.size();
    }

    /** The names of the tests that failed, in the runner's order. Tests that share a name appear once. */
    public Set<String> failedTests() {
        return Collections.unmodifiableSet(new LinkedHashSet<>(failedNames));
    }

    /** Whether tests failed in a run that skipped others, so that {@link FailFastDisabler} could show more. */
    public boolean isPartial() {
        return !complete && errors.isEmpty() && failed() > 0;
    }

    List<TestRunnerReport> reports() {
        return List.copyOf(reports.values());
    }

    /** Whether every test was reached. */
    boolean isComplete() {
        return complete;
    }

    boolean showsFailure() {
        return failed() > 0 || !errors.isEmpty();
    }

    /** Compares this run, after a fix, with the same command's run before it. Both must have failed. */
    public TestComparison comparedWith(TestResults before) {
        if (!before.errors.containsAll(errors)) {
            return TestComparison.REGRESSED;
        }
        boolean certain = complete && before.complete && failed() > 0;
        for (TestReportFormat format : TestReportFormat.values()) {
            TestRunnerReport earlier = before.report(format);
            TestRunnerReport current = report(format);
            if (current.passCount() < earlier.passCount() || !includes(current.passed, earlier.passed)) {
                return TestComparison.REGRESSED;
            }
            // A test that the earlier run never reached may have been failing or skipped all along.
            boolean reachedBefore =
                    before.errors.isEmpty() && !earlier.stoppedEarly && (before.complete || !earlier.isEmpty());
            if (reachedBefore && (current.skipped > earlier.skipped || !includes(names(earlier), names(current)))) {
                return TestComparison.REGRESSED;
            }
            // With counts alone, a repaired test could make up for a passing one that vanished.
            certain &= current.passCount() + current.failures.size() >= earlier.passCount() + earlier.failures.size()
                    && includes(earlier.failures, current.failures);
        }
        return certain ? TestComparison.NO_NEW_FAILURES : TestComparison.UNCLEAR;
    }

    private TestRunnerReport report(TestReportFormat format) {
        return reports.getOrDefault(format, new TestRunnerReport(format));
    }

    private static List<String> names(TestRunnerReport report) {
        return report.failures.stream().map(TestRunnerReport.Failure::name).toList();
    }

    /** Whether each element occurs in {@code all} at least as often as in {@code some}. */
    private static <T> boolean includes(List<T> all, List<T> some) {
        Map<T, Integer> remaining = new HashMap<>();
        all.forEach(element -> remaining.merge(element, 1, Integer::sum));
        return some.stream().allMatch(element -> remaining.merge(element, -1, Integer::sum) >= 0);
    }

    /** A runner may both print a failure and write it as XML. The two names then end in the same word. */
    private static List<String> failedNames(Map<TestReportFormat, TestRunnerReport> reports) {
        List<String> failed = new ArrayList<>();
        Map<String, Integer> inXml = new HashMap<>();
        reports.forEach((format, report) -> {
            for (String name : names(report)) {
                String[] words = name.split("[^\\p{L}\\p{N}_]+", 0);
                String lastWord = words.length == 0 ? name : words[words.length - 1];
                boolean isXml = format == TestReportFormat.JUNIT_XML;
                if (inXml.merge(lastWord, isXml ? 1 : -1, Integer::sum) < 0 || isXml) {
                    failed.add(name);
                }
            }
        });
        return failed;
    }
}
