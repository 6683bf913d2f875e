package io.reviewloop.testreport;

import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Collectors;

/** The tests of one run of one command, which may have started several runners. */
public final class TestResults {
    private final Map<Format, Report> reports;
    private final Set<String> errors;
    private final boolean complete;
    private final List<String> failedNames;

    TestResults(List<Report> reports, Set<String> errors, boolean complete) {
        this.reports = reports.stream().collect(Collectors.toMap(report -> report.format, report -> report));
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

    /** Whether tests failed in a run that left others out, so that a {@link CompleteRun} could tell more. */
    public boolean isPartial() {
        return !complete && errors.isEmpty() && failed() > 0;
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
        for (Format format : Format.values()) {
            Report was = before.report(format);
            Report now = report(format);
            if (now.passes() < was.passes() || !includes(now.passed, was.passed)) {
                return TestComparison.REGRESSED;
            }
            // A test that the earlier run never reached may have been failing or skipped all along.
            boolean reachedBefore = before.errors.isEmpty() && !was.stoppedEarly && (before.complete || !was.isEmpty());
            if (reachedBefore && (now.skipped > was.skipped || !includes(names(was), names(now)))) {
                return TestComparison.REGRESSED;
            }
            // With counts alone, a repaired test could make up for a passing one that vanished.
            certain &= now.passes() + now.failures.size() >= was.passes() + was.failures.size()
                    && includes(was.failures, now.failures);
        }
        return certain ? TestComparison.NO_NEW_FAILURES : TestComparison.UNCLEAR;
    }

    private Report report(Format format) {
        return reports.getOrDefault(format, new Report(format));
    }

    private static List<String> names(Report report) {
        return report.failures.stream().map(Report.Failure::name).toList();
    }

    /** Whether each element occurs in {@code all} at least as often as in {@code some}. */
    private static <T> boolean includes(List<T> all, List<T> some) {
        Map<T, Integer> left = new HashMap<>();
        all.forEach(element -> left.merge(element, 1, Integer::sum));
        return some.stream().allMatch(element -> left.merge(element, -1, Integer::sum) >= 0);
    }

    /** A runner may both print a failure and write it as XML. The two names then end in the same word. */
    private static List<String> failedNames(List<Report> reports) {
        List<String> failed = new ArrayList<>();
        Map<String, Integer> inXml = new HashMap<>();
        for (Report report : reports) {
            for (String name : names(report)) {
                String[] words = name.split("[^\\p{L}\\p{N}_]+", 0);
                String lastWord = words.length == 0 ? name : words[words.length - 1];
                if (report.format == Format.JUNIT_XML) {
                    inXml.merge(lastWord, 1, Integer::sum);
                    failed.add(name);
                } else if (inXml.merge(lastWord, -1, Integer::sum) < 0) {
                    failed.add(name);
                }
            }
        }
        return failed;
    }
}
