package io.reviewloop.workspace.testreport;

import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** What one run of a command shows about one test. {@code failure} is set if the status is {@link Status#FAILED}. */
public record NamedTestRun(Status status, @Nullable Failure failure) {
    public static final NamedTestRun UNKNOWN = new NamedTestRun(Status.UNKNOWN, null);
    public static final NamedTestRun NOT_FAILED = new NamedTestRun(Status.NOT_FAILED, null);

    /** A test that only misses the fix's new code, or runs out of time, says nothing about the defect. */
    private static final Pattern NOT_A_RESULT = Pattern.compile(String.join(
            "|",
            "\\b(?:ImportError|ModuleNotFoundError|NoClassDefFoundError|ClassNotFoundException|NoSuchMethodError|ERR_MODULE_NOT_FOUND)\\b",
            "Cannot find (?:module|package)|Unresolved compilation|failed on setup",
            "(?:module|type object) '[^']*' has no attribute|does not have the attribute|unexpected keyword argument",
            // An attribute that None or a built-in type lacks is a common symptom of a real defect.
            "'(?!NoneType')[A-Z]\\w*' object has no attribute|takes .*positional arguments? but",
            "is not a (?:function|constructor)|does not provide an export",
            "(?i:\\btimed out\\b|exceeded timeout|\\btimeout of\\b|Failed: Timeout)|test did not finish"));

    public enum Status {
        /** The test itself ran and failed. */
        FAILED,
        /** It passed, or the run ended without failing it. */
        NOT_FAILED,
        /** It could not run, or the output does not say. */
        UNKNOWN
    }

    /**
     * What a later run has to be compared with.
     *
     * @param cases how many results carry the test's name
     * @param passed how many tests passed in the whole run
     */
    public record Failure(String format, String reportedName, long cases, long passed, long skipped) {}

    public static NamedTestRun of(NamedTest test, TestResults results) {
        NamedTestRun failed = null;
        for (TestRunnerReport report : results.reports()) {
            List<TestRunnerReport.Failure> failures = failuresOf(test, report);
            if (failedInSetUp(test, report)
                    || failures.stream()
                            .anyMatch(failure ->
                                    NOT_A_RESULT.matcher(failure.message()).find())) {
                return UNKNOWN;
            }
            if (failed == null && !failures.isEmpty()) {
                long cases = failures.size() + passesOf(test, report);
                failed = new NamedTestRun(
                        Status.FAILED,
                        new Failure(
                                report.format.name(),
                                failures.get(0).name(),
                                cases,
                                report.passCount(),
                                report.skipped));
            }
        }
        if (failed != null) {
            return failed;
        }
        boolean passed = results.reports().stream().anyMatch(report -> passesOf(test, report) > 0);
        // Another name that contains this one may be the same test, in a form that is not understood.
        boolean ranWithoutIt = results.isComplete()
                && results.failedTests().stream()
                        .noneMatch(other -> NamedTest.word(Pattern.quote(test.name()))
                                .matcher(other)
                                .find());
        return passed || ranWithoutIt ? NOT_FAILED : UNKNOWN;
    }

    private static boolean failedInSetUp(NamedTest test, TestRunnerReport report) {
        return report.failedInSetUp.stream().anyMatch(name -> test.matches(report.format, name))
                || failuresOf(test, report).stream()
                        .flatMap(failure -> report.stackFrames.getOrDefault(failure.name(), List.of()).stream())
                        .anyMatch(test.hookLines()::contains);
    }

    /** Whether the test failed, and {@link #passesIn} needs no totals from the rest of this run. */
    public boolean failedConclusively() {
        return failure != null
                && Stream.of(TestReportFormat.GO, TestReportFormat.CARGO, TestReportFormat.JUNIT_XML)
                        .map(TestReportFormat::name)
                        .anyMatch(failure.format()::equals);
    }

    /** Whether the test that failed in this run passes in {@code later}, a run of the same command and tests. */
    public boolean passesIn(NamedTest test, TestResults later) {
        Failure before = failure;
        return before != null
                && later.reports().stream()
                        .allMatch(report -> failuresOf(test, report).isEmpty())
                && later.reports().stream()
                        .filter(report -> report.format.name().equals(before.format()))
                        .anyMatch(report -> passesOf(test, report) >= before.cases() || passesUnnamed(before, report));
    }

    /** Where a runner does not name passing tests, more must pass than before, and no more may be skipped. */
    private static boolean passesUnnamed(Failure before, TestRunnerReport report) {
        boolean morePass = report.passCount() > before.passed();
        return !report.stoppedEarly
                && report.errors.isEmpty()
                && report.skipped <= before.skipped()
                && switch (report.format) {
                    case UNITTEST, PYTEST, JEST, VITEST -> morePass;
                    case CARGO, MOCHA -> morePass && report.passed.isEmpty();
                    case GO ->
                        report.passed.stream()
                                .anyMatch(name -> before.reportedName().startsWith(name + "."));
                    case JUNIT_XML, TAP, NODE_SPEC -> false;
                };
    }

    private static List<TestRunnerReport.Failure> failuresOf(NamedTest test, TestRunnerReport report) {
        return report.failures.stream()
                .filter(failure -> test.matches(report.format, failure.name()))
                .toList();
    }

    private static long passesOf(NamedTest test, TestRunnerReport report) {
        return report.passed.stream()
                .filter(name -> test.matches(report.format, name))
                .count();
    }
}
