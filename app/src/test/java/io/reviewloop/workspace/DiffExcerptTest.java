package io.reviewloop.workspace;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.Set;
import org.junit.jupiter.api.Test;

class DiffExcerptTest {
    private static String part(String path, int lines) {
        return "diff --git a/%1$s b/%1$s\n--- a/%1$s\n+++ b/%1$s\n@@ -0,0 +1,%2$d @@\n".formatted(path, lines)
                + "+a new line\n".repeat(lines);
    }

    @Test
    void aLongDiffKeepsTheCommentedFilesAndNamesWhatIsMissing() {
        String diff = part("a.lock", 9000) + part("b.py", 2) + part("c.py", 9000) + part("d.py", 3);

        assertThat(DiffExcerpt.of(diff, Set.of("d.py")))
                .startsWith(part("d.py", 3) + part("b.py", 2))
                .endsWith("2 changed files: c.py, a.lock");
        assertThat(DiffExcerpt.of(diff, Set.of("c.py", "d.py")))
                .contains(part("d.py", 3), "+++ b/c.py")
                .hasSizeLessThan(DiffExcerpt.MAX_LENGTH + 100)
                .endsWith("c.py, b.py, a.lock");
    }
}
