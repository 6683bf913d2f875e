package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.Round;
import io.reviewloop.sandbox.CopilotScript;
import java.util.Map;
import org.junit.jupiter.api.Test;

class RepositoryFileScenarioTest extends ScenarioTestBase {
    @Test
    void aBrokenFileStopsOnlyItsOwnLoopBeforeAnythingIsSpent() {
        var pr = pullRequestWithRules("verify: true\nprotected_path: db/\n");
        var loop = register(pr);

        assertThat(loop.handsOff())
                .contains(
                        ".github/reviewloop.yml, line 2",
                        "`protected_path`",
                        "Did you mean `protected-paths`?",
                        "on main");
        assertThat(pr.mutations()).isEmpty();
        register(singleIteration(pullRequest())).converges();

        pr.repository().pushToMain(Map.of(".github/reviewloop.yml", "verify: true\n"));
        loop.resume().converges();
    }

    @Test
    void theYamlExtensionIsReadAndItsSettingsReachTheJudgeAndTheReplies() {
        var pr = pullRequestOn(
                Map.of(
                        "AGENTS.md",
                        "Never rename a public field.",
                        ".github/reviewloop.yaml",
                        "\uFEFFeffort: max\r\nrubric:\r\n  - id: decline.frozen\r\n    when: The API is frozen.\r\ntemplates:\r\n  decline: \"Not now. {{rationale}}\"\r\n"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.frozen", "It is public.");
        var loop = register(pr);

        loop.converges();

        assertThat(onlyReplyTo(pr, "Rename"))
                .startsWith("Not now. It is public.")
                .contains("Written by ReviewLoop");
        assertThat(pr.worker().tasks("triage").get(0).input().path("prompt").asString())
                .contains("decline.frozen (DECLINE): The API is frozen.", "Never rename a public field.");
        assertThat(loop.rounds()).extracting(Round::effort).containsOnly("MAX");
    }

    @Test
    void aFileAbove64KiBIsRefused() {
        assertThat(register(pullRequestWithRules("#".repeat(64 * 1024 + 1))).handsOff())
                .contains("65537 bytes", "64 KiB");
        register(singleIteration(pullRequestWithRules("#".repeat(64 * 1024)))).converges();
    }

    @Test
    void havingBothAYmlAndAYamlFileIsRejected() {
        var pr = pullRequestOn(
                Map.of(".github/reviewloop.yml", "verify: true\n", ".github/reviewloop.yaml", "verify: false\n"));

        assertThat(register(pr).handsOff()).contains("Both", "Keep one");
    }
}
