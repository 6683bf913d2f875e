package io.reviewloop.workspace.testreport;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/** The results of a test run in one report format. Names are kept in lists, because several tests may share a name. */
final class TestRunnerReport {
    record Failure(String name, String message) {}

    private static final Pattern STACK_FRAME =
            Pattern.compile("\\s*+(?:at|❯)(?:.*[ (/])([^ (/]+:\\d+):\\d+\\)?(?: \\{)?");

    final TestReportFormat format;
    final List<String> passed = new ArrayList<>();
    final List<Failure> failures = new ArrayList<>();
    /** Compile, import and collection errors, each of which keeps an unknown number of tests from running. */
    final Set<String> errors = new HashSet<>();
    /** The failures that happened in a fixture, before the test itself ran. Few runners say so. */
    final Set<String> failedInSetUp = new HashSet<>();
    /** The places in each failure's stack trace, as in "fares.test.js:10", by the test's name. */
    final MultiValueMap<String, String> stackFrames = new LinkedMultiValueMap<>();
    /** The runner's own counts, because it does not always name its tests. */
    long passedCount;

    long failedCount;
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

    /** For JavaScript's runners, which report a failure in a hook as the test's own. */
    void addStackFrames(String name, Stream<String> details) {
        details.map(STACK_FRAME::matcher)
                .filter(Matcher::matches)
                .forEach(frame -> stackFrames.add(name, frame.group(1)));
    }

    /** If the summary's count differs from the failures that were read, part of the run is unknown. */
    void checkFailureCount() {
        stoppedEarly |= failedCount != failures.size();
    }

    /** Reads a summary such as "1 failed, 2 passed". The other arguments are patterns for the runner's words. */
    void addCounts(String summary, String passedWord, String skippedWord, String failedWord) {
        passedCount += TestOutputLines.count(summary, passedWord);
        skipped += TestOutputLines.count(summary, skippedWord);
        failedCount += TestOutputLines.count(summary, failedWord);
    }

    long passCount() {
        return Math.max(passedCount, passed.size());
    }

    boolean isEmpty() {
        return passCount() == 0 && skipped == 0 && failures.isEmpty() && errors.isEmpty();
    }
}
