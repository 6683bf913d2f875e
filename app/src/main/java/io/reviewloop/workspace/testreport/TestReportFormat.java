package io.reviewloop.workspace.testreport;

/** The kinds of report that can be read. */
enum TestReportFormat {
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
