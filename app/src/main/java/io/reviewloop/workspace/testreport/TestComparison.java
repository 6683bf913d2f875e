package io.reviewloop.workspace.testreport;

/** How a failing run after a fix compares with the failing run before it. */
public enum TestComparison {
    /** Both runs were complete, every test that passed still passes, and the rest fail as they did before. */
    NO_NEW_FAILURES,
    /** A test that passed no longer does, or there is a new failure or a new build error. */
    REGRESSED,
    /** The reports show neither that the fix is harmless nor that it broke something. */
    UNCLEAR
}
