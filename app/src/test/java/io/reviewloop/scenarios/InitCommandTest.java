package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.Lists;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.PosixFilePermissions;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class InitCommandTest extends ScenarioTestBase {
    @Test
    void aPersonChoosesAModelWhichIsCheckedAndThenSeesADryRun(@TempDir Path home) throws IOException {
        var pr = pullRequest();
        String head = pr.head();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> task.write("a.txt", "zero\n"));
        TestTerminal terminal = terminalIn(home);
        terminal.environment.put("HOME", home.toString());
        terminal.interactive = true;
        List<String> settings = Lists.concat(
                rig.databaseSettings(),
                List.of(
                        "reviewloop.data-dir=" + home.resolve("data"),
                        "reviewloop.verify.mode=ci",
                        "reviewloop.github.url=" + github.url(),
                        "reviewloop.github.token-file=" + Files.writeString(home.resolve("token"), Sandbox.TOKEN)));

        try (var model = new ScriptedModel()) {
            String output = terminal.start(
                            Stream.concat(Stream.of("init"), settings.stream().map("--"::concat))
                                    .toArray())
                    .types(String.join("\n", "1", "scripted", model.url(), "input", ScriptedModel.KEY, pr.url(), ""))
                    .exits(0)
                    .out();

            assertThat(output)
                    .containsSubsequence(
                            "Which worker",
                            "Which credential",
                            "passed its smoke run",
                            "+zero",
                            "Counted from zero.",
                            "wrote nothing to GitHub",
                            "reviewloop serve")
                    .doesNotContain(ScriptedModel.KEY);
            assertThat(model.lastRequest(ScriptedModel.SMOKE_RUN).authorization())
                    .contains(ScriptedModel.KEY);
        }
        assertThat(Files.getPosixFilePermissions(home.resolve("data/settings.yml")))
                .isEqualTo(PosixFilePermissions.fromString("rw-------"));
        assertThat(pr.head()).isEqualTo(head);
        assertThat(pr.copilot().requests()).isZero();
    }
}
