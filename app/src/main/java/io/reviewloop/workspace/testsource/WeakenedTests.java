package io.reviewloop.workspace.testsource;

import java.util.List;

/** The tests that a change deletes, skips or removes an assertion from. Each entry names a test and its file. */
public record WeakenedTests(List<String> deleted, List<String> skipped, List<String> assertionRemoved) {}
