package io.reviewloop.testing;

import static java.util.stream.Collectors.joining;

import io.reviewloop.text.Resources;
import java.util.stream.IntStream;

/** Files that the tests read. */
public final class Samples {
    private Samples() {}

    public static String reviewBody(String name) {
        return Resources.read("review-bodies/" + name);
    }

    /** "line 1" to "line N". */
    public static String numberedLines(int count) {
        return IntStream.rangeClosed(1, count).mapToObj("line %d\n"::formatted).collect(joining());
    }
}
