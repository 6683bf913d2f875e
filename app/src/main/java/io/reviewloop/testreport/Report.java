package io.reviewloop.testreport;

import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/** What one format says about a run. Names are kept in lists, because several tests may share one. */
final class Report {
    record Failure(String name, String message) {}

    final Format format;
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

    Report(Format format) {
        this.format = format;
    }

    void fail(String name, String message) {
        failures.add(new Failure(name, Lines.comparable(message)));
    }

    /** A summary that disagrees with the failures that were read means that part of the run is unknown. */
    void expectFailures(long count) {
        stoppedEarly |= count != failures.size();
    }

    long passes() {
        return Math.max(passedCount, passed.size());
    }

    boolean isEmpty() {
        return passes() == 0 && skipped == 0 && failures.isEmpty() && errors.isEmpty();
    }
}
