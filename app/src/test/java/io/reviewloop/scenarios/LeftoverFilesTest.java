package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.CopilotScript;
import java.nio.file.Files;
import org.junit.jupiter.api.Test;

class LeftoverFilesTest extends ScenarioTestBase {
    @Test
    void onlyTheFormattedFixIsCommittedUnderASubjectThatSaysWhatItFixes() {
        var pr = pullRequestWithRules("""
                format: for file in *.txt; do echo formatted >> $file; done
                verify: [grep -q formatted a.txt, touch build-output]
                """);
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        pr.worker().fixes("Off by one", "Counted from zero, as @someone asked.", task -> {
            task.replace("a.txt", "line 1\n", "line 0\n");
            Files.delete(task.worktree().resolve("c.txt"));
            task.write("a.txt.bak", "line 1\n");
            task.write("__pycache__/fare.cpython-311.pyc", "\0");
            task.write("package-lock.json", "{}");
            task.write("node_modules/big/index.js", "x\n".repeat(5000));
            task.write("fare", "\0ELF");
            task.worktree().resolve("fare").toFile().setExecutable(true);
        });
        pr.worker().fixes("leak", "Closed it.", task -> task.write("b.txt.orig", "line 1\n"));
        var loop = register(singleIteration(pr));

        assertThat(loop.converges().needsYou()).isEqualTo(1);

        assertThat(loop.rounds().get(0).files()).containsExactly("a.txt", "c.txt");
        assertThat(pr.file("a.txt")).startsWith("line 0\n").endsWith("line 40\nformatted\n");
        assertThat(pr.commits().get(1).message()).startsWith("Counted from zero, as @\u200Bsomeone asked\n\n");
        assertThat(loop.finding("leak").rationale()).contains("changed nothing");
    }
}
