package io.reviewloop.workspace.testsource;

import java.util.List;

/**
 * A test, reduced to what a formatter leaves alone.
 *
 * @param name empty for the code of a file that is outside its tests
 * @param words the identifiers, literals and comparisons of its body
 * @param skips how many markers keep it from running
 */
record TestCase(String path, String name, List<String> words, List<Assertion> assertions, int skips) {

    /** {@code matchers} are the words that say how it compares, and {@code operands} are the others. */
    record Assertion(List<String> matchers, List<String> operands) {}

    boolean isTest() {
        return !name.isEmpty();
    }

    String label() {
        return isTest() ? name + " in " + path : path;
    }
}
