package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.testing.TestRig;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.json.JsonMapper;

class ExportTest extends ScenarioTestBase {
    @Test
    void exportedHistoryIncludesManualDecisionsAndIsReadByEval(@TempDir Path folder) throws IOException {
        addLoopInAnotherRepository(LoopState.CONVERGED);
        rig.sql("UPDATE finding SET action = 'FIX', rule = 'fix.defect'");
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."),
                        on("a.txt", 9, "Split the module."),
                        on("b.txt", 1, "Who knows.")));
        pr.worker().judges("Split", "escalate.design", "That is the author's call.");
        pr.worker().judges("Who knows", "escalate.unsure", "It is unclear.");
        var loop = register(singleIteration(pr));
        String repository = loop.converges().repository();
        var terminal = new TestTerminal(folder, rig.dataFolder());
        terminal.environment.putAll(
                Map.of("REVIEWLOOP_URL", rig.api().url(), "REVIEWLOOP_API_TOKEN", TestRig.API_TOKEN));
        terminal.run("decide", loop.finding("Split").id(), "decline", "It is fine as one.")
                .exits(0);

        String exported = terminal.run("export", "--repository", repository.toUpperCase(Locale.ROOT))
                .exits(0)
                .out();

        assertThat(exported.lines().map(JsonMapper.shared()::readTree))
                .extracting(
                        line -> line.path("body").asString(),
                        line -> line.path("label").asString(),
                        line -> line.path("labelledBy").asString(),
                        line -> line.path("defect").toString())
                .containsExactly(
                        tuple("Off by one.", "fix", "judge", "true"),
                        tuple("Split the module.", "decline", "person", "null"));
        assertThat(terminal.run("export", "--repository", repository, "--people-only")
                        .exits(0)
                        .out())
                .hasLineCount(1)
                .contains("Split the module.");

        Files.writeString(folder.resolve("history.jsonl"), exported);
        assertThat(terminal.run("eval", "history.jsonl", "--reviewloop.worker.kind=rules")
                        .exits(0)
                        .out())
                .contains("on 2 comments", "by a judge, and not by a person: 1 label");
        assertThat(terminal.run("eval", "history.jsonl", "--people-only", "--reviewloop.worker.kind=rules")
                        .exits(0)
                        .out())
                .contains("on 1 comment,")
                .doesNotContain("own earlier decision");
    }
}
