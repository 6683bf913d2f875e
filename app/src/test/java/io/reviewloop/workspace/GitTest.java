package io.reviewloop.workspace;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTest {
    @Test
    void outputThatCouldNotBeReadToItsEndIsNeverTakenForAnAnswer(@TempDir Path folder) {
        // The first wait has our reader blocked on the pipe, which the child left behind then holds open.
        Git git = Git.in(folder).configured(Map.of("alias.linger", "!echo half; sleep 10 2>/dev/null & sleep 0.5"));

        assertThatThrownBy(() -> git.attempt("linger")).hasMessageContaining("could not be read to its end");
    }
}
