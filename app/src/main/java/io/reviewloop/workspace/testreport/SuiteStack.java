package io.reviewloop.workspace.testreport;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The suites that enclose the current line, in a report that nests by indentation. */
final class SuiteStack {
    private record Suite(int indent, String title) {}

    private final Deque<Suite> suites = new ArrayDeque<>();

    void open(int indent, String title) {
        close(indent);
        suites.addLast(new Suite(indent, title));
    }

    /** Whether a result line ends a suite, instead of reporting a test. */
    boolean endsSuite(int indent, String title) {
        return suites.contains(new Suite(indent, title));
    }

    String fullName(int indent, String title) {
        close(indent);
        return Stream.concat(suites.stream().map(Suite::title), Stream.of(title))
                .collect(Collectors.joining(" > "));
    }

    private void close(int indent) {
        suites.removeIf(suite -> suite.indent() >= indent);
    }
}
