package io.reviewloop.workspace.git;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTest {
    @Test
    void outputThatCouldNotBeReadCompletelyIsAnError(@TempDir Path folder) {
        // The short sleep lets the reader block on the pipe. The background child then keeps the pipe open.
        Git git = Git.in(folder).withConfig(Map.of("alias.linger", "!echo half; sleep 10 2>/dev/null & sleep 0.5"));

        assertThatThrownBy(() -> git.tryRun("linger")).hasMessageContaining("could not be read to its end");
    }
}
