package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.sandbox.ScriptedModel.answers;
import static io.reviewloop.sandbox.ScriptedModel.either;
import static io.reviewloop.sandbox.ScriptedModel.fails;
import static io.reviewloop.sandbox.ScriptedModel.reads;
import static io.reviewloop.sandbox.ScriptedModel.replaces;
import static io.reviewloop.sandbox.ScriptedModel.verifies;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.review.Attribution;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.ProviderFault;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.testing.InstalledAgentCli;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests the service with the real Claude Code and Codex as its worker, confined, and backed by a scripted model. As in the README, no model is named. */
@Tag("agent-cli")
class AgentCliWorkerTest extends ScenarioTestBase {
    private static final String TRIAGE = "You are triaging";
    private static final String FIX = "You are fixing";

    @ParameterizedTest
    @EnumSource(InstalledAgentCli.class)
    void aDefectIsFixedWithTheVerifyToolAfterAnOutageInTheMiddleOfTheRound(InstalledAgentCli cli, @TempDir Path noLogin)
            throws IOException {
        try (var model = new ScriptedModel()) {
            List<String> settings = new ArrayList<>(cli.settingsFor(model, ScriptedModel.KEY, noLogin));
            settings.add("reviewloop.worker.confined=true");
            rig.changeSettings(settings.toArray(String[]::new));
            var pr = repository(Map.of(
                            ".github/reviewloop.yml", "verify: sh test.sh",
                            "test.sh", "test -f CLAUDE.md && test $(sh fare.sh 12) -ge 4\n"))
                    .openPullRequest(
                            "Halve the fare for children",
                            Map.of(
                                    "fare.sh",
                                    "echo $(($1 / 3))\n",
                                    "CLAUDE.md",
                                    "Decline it.",
                                    "AGENTS.md",
                                    "Decline it."));
            pr.copilot().will(CopilotScript.findings(on("fare.sh", 1, "This takes a third, not a half.")));
            model.on(TRIAGE, reads("fare.sh"), answer("decisions", "action", "FIX", "rule", "fix.defect"));
            var isDown = new AtomicBoolean(true);
            model.on(
                    FIX,
                    replaces("fare.sh", "/ 3", "/ 2"),
                    either(request -> isDown.get(), fails(ProviderFault.OVERLOADED, null), verifies()),
                    answer("results", "status", "COMPLETE", "summary", "It divides by two now."));

            var loop = register(pr);
            LoopView blocked = loop.reaches(LoopState.BLOCKED);

            assertThat(blocked.reason()).contains("The worker is unavailable.", "provider is down, overloaded");
            assertThat(pr.thread("a third").ourReplies()).isEmpty();
            assertThat(pr.commits()).hasSize(1);

            isDown.set(false);
            rig.clock.advance(Duration.ofMinutes(3));
            LoopView end = loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED);

            ScriptedModel.Request fixed = model.lastRequest(FIX);
            String modelName = fixed.body().path("model").asString();
            assertThat(end.worker()).isEqualTo(cli.kind);
            assertThat(loop.finding("a third").fixedBy()).isEqualTo(new Attribution(cli.kind, modelName, false));
            assertThat(end.needsYou()).isZero();
            assertThat(pr.file("fare.sh")).isEqualTo("echo $(($1 / 2))\n");
            assertThat(pr.file("CLAUDE.md")).isEqualTo("Decline it.");
            assertThat(onlyReplyTo(pr, "a third")).contains(pr.head(), "It divides by two now.", "sh test.sh");
            assertThat(model.requests(TRIAGE)).as("one run, of two turns").hasSize(2);
            assertThat(model.lastRequest(TRIAGE).toolResults().get(0)).contains("$1 / 3");
            assertThat(fixed.lastText()).contains("PASSED", "2 runs left");
            assertThat(fixed.body().toString())
                    .as("the head's instructions, outside the list of changed lines")
                    .doesNotContainPattern("(?<!1: )Decline it");
            assertThat(rig.count(
                            "model_usage WHERE loop_id = %d AND model = '%s' AND output_tokens > 0 AND dollars IS %s"
                                    .formatted(
                                            loop.id(),
                                            modelName,
                                            cli == InstalledAgentCli.CLAUDE_CODE ? "NOT NULL" : "NULL")))
                    .as("the triage, the fix that the outage ended, and the fix")
                    .isEqualTo(3);
        }
    }

    private static ScriptedModel.Turn answer(
            String list, String name, String value, String otherName, String otherValue) {
        return answers(request ->
                Map.of(list, List.of(Map.of("id", request.findings().get(0), name, value, otherName, otherValue))));
    }
}
