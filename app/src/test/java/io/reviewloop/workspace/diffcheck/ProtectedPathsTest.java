package io.reviewloop.workspace.diffcheck;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class ProtectedPathsTest {
    private final ProtectedPaths paths = new ProtectedPaths(
            List.of("db/migration/", "*.lock", "/Makefile", "docs/**/*.png", "./vendor", "win\\dows"));

    @ParameterizedTest
    @CsvSource({
        ".github/workflows/ci.yml, true",
        ".GitHub/Workflows/deep/ci.yml, true",
        ".github/workflows, true",
        ".github/reviewloop.yaml, true",
        "sub/.git/config, true",
        ".github/CODEOWNERS, false",
        ".gitignore, false",
        "db/migration/V1.sql, true",
        "old/db/migration/V1.sql, false",
        "yarn.lock, true",
        "web/yarn.lock, true",
        "lock.txt, false",
        "Makefile, true",
        "sub/Makefile, false",
        "docs/a/b/c.png, true",
        "docs/c.md, false",
        "vendor/x/y.go, true",
        "win/dows/a, true"
    })
    void matchesAsGitignoreDoes(String path, boolean isProtected) {
        assertThat(paths.includes(path)).isEqualTo(isProtected);
    }
}
