package io.reviewloop.workspace.testsource;

import java.util.regex.Pattern;

/** Recognises tests and their data by path. */
public final class TestFiles {
    private static final Pattern FOLDER = Pattern.compile(
            "(?:^|/)(?:(?:[^/]*[._-])?tests?|[^/]*Tests?|spec|__(?:tests|mocks|snapshots|fixtures)__|test[_-]?(?:[dD]ata|[fF]ixtures))/");
    private static final Pattern NAME = Pattern.compile(
            "(?:^|/)(?:test_[^/]*|Test[A-Z]\\w*\\.java|(?:tests?|conftest|[^/]*(?:[._-](?:tests?|unittest|spec)|Tests?|IT))\\.\\w+)$");

    private TestFiles() {}

    public static boolean isTest(String path) {
        return hasTestName(path) || FOLDER.matcher(path).find();
    }

    /** Many runners collect only files with such a name. */
    static boolean hasTestName(String path) {
        return NAME.matcher(path).find();
    }
}
