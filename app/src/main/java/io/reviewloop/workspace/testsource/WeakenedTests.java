package io.reviewloop.workspace.testsource;

import java.util.List;

/**
 * The tests that a change deletes, skips or removes an assertion from. Each entry names a test and its file.
 *
 * @param caseRemoved the files in which a table of cases loses a row
 */
public record WeakenedTests(
        List<String> deleted, List<String> skipped, List<String> assertionRemoved, List<String> caseRemoved) {}
