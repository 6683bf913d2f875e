package io.reviewloop.testreport;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** The suites around the current line, in a report that nests by indentation. */
final class Nesting {
    private record Suite(int indent, String title) {}

    private final Deque<Suite> suites = new ArrayDeque<>();

    void open(int indent, String title) {
        close(indent);
        suites.addLast(new Suite(indent, title));
    }

    /** Whether a result line ends a suite, instead of reporting a test. */
    boolean ends(int indent, String title) {
        return suites.contains(new Suite(indent, title));
    }

    String name(int indent, String title) {
        close(indent);
        return Stream.concat(suites.stream().map(Suite::title), Stream.of(title))
                .collect(Collectors.joining(" > "));
    }

    private void close(int indent) {
        suites.removeIf(suite -> suite.indent() >= indent);
    }
}
