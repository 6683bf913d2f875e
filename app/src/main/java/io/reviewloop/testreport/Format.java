package io.reviewloop.testreport;

/** The kinds of report that can be read. */
enum Format {
    JUNIT_XML,
    TAP,
    NODE_SPEC,
    PYTEST,
    UNITTEST,
    GO,
    CARGO,
    JEST,
    VITEST,
    MOCHA
}
