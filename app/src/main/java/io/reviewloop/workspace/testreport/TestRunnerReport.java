package io.reviewloop.workspace.testreport;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** The results of a test run in one report format. Names are kept in lists, because several tests may share a name. */
final class TestRunnerReport {
    record Failure(String name, String message) {}

    final TestReportFormat format;
    final List<String> passed = new ArrayList<>();
    final List<Failure> failures = new ArrayList<>();
    /** Compile, import and collection errors, each of which keeps an unknown number of tests from running. */
    final Set<String> errors = new HashSet<>();
    /** The runner's own count of passing tests, for runners that do not always name them. */
    long passedCount;

    long skipped;
    boolean stoppedEarly;
    /** Whether passing tests are neither named nor counted, so that one could vanish unnoticed. */
    boolean omitsPasses;

    TestRunnerReport(TestReportFormat format) {
        this.format = format;
    }

    void addFailure(String name, String message) {
        failures.add(new Failure(name, TestOutputLines.normalizeMessage(message)));
    }

    /** If the summary's count differs from the failures that were read, part of the run is unknown. */
    void expectFailures(long count) {
        stoppedEarly |= count != failures.size();
    }

    long passCount() {
        return Math.max(passedCount, passed.size());
    }

    boolean isEmpty() {
        return passCount() == 0 && skipped == 0 && failures.isEmpty() && errors.isEmpty();
    }
}
