package io.reviewloop.scenarios;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.BotScript;
import io.reviewloop.sandbox.FakeApp;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.ProviderFault;
import io.reviewloop.sandbox.ProviderFormat;
import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.testing.InstalledAgentCli;
import io.reviewloop.testing.InstalledCopilot;
import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import tools.jackson.databind.JsonNode;

class DoctorCommandTest extends ScenarioTestBase {
    @TempDir
    Path home;

    /**
     * Runs {@code doctor} and returns its checks. Settings are {@code name=value}, and a later one overrides an earlier
     * one.
     */
    private JsonNode doctor(int status, String pullRequest, List<String> settings) throws IOException {
        Map<String, String> arguments = new LinkedHashMap<>();
        Stream.of(
                        rig.databaseSettings(),
                        List.of(
                                "reviewloop.github.url=" + github.url(),
                                "reviewloop.data-dir=" + home.resolve("data"),
                                "reviewloop.worker.copilot.program=no-copilot-in-tests",
                                "reviewloop.worker.claude-code.program=no-claude-in-tests",
                                "reviewloop.worker.codex.program=no-codex-in-tests",
                                "spring.config.import="
                                        + Files.writeString(
                                                home.resolve("token.properties"), "GITHUB_TOKEN=" + Sandbox.TOKEN)),
                        settings)
                .flatMap(List::stream)
                .forEach(setting -> arguments.put(setting.split("=", 2)[0], "--" + setting));
        var terminal = new TestTerminal(home, home.resolve("data"));
        terminal.environment.put("HOME", home.toString());
        return terminal.run(Stream.concat(Stream.of("doctor", "--json", pullRequest), arguments.values().stream())
                        .toArray())
                .exits(status)
                .json()
                .path("checks");
    }

    private static List<String> checksAt(String level, JsonNode checks) {
        return checks.valueStream()
                .filter(check -> check.path("level").asString().equals(level))
                .map(check -> "%s: %s -> %s"
                        .formatted(
                                check.path("check").asString(),
                                check.path("message").asString(),
                                check.path("remedy").asString()))
                .toList();
    }

    @Test
    @Tag("copilot-cli")
    void aValidSetUpPassesIncludingARealGuardDenialAndWritesNothing() throws IOException {
        var pr = pullRequest();
        var pushed = new AtomicBoolean();
        github.faults().before(FaultInjector.PUSH, () -> pushed.set(true));
        try (var model = new ScriptedModel()) {
            JsonNode checks = doctor(0, pr.url(), InstalledCopilot.settingsFor(model));

            assertThat(checksAt("OK", checks))
                    .map(line -> line.substring(0, line.indexOf(':')))
                    .contains(
                            "settings",
                            "database",
                            "git",
                            "credential",
                            "copilot",
                            "budget",
                            "pull request",
                            "permissions",
                            "worker",
                            "guard hook",
                            "copilot settings");
            assertThat(model.lastRequest(ScriptedModel.SMOKE_RUN).toolResults().get(0))
                    .contains("This is a trial of the guard.");
        }
        assertThat(pr.mutations()).isEmpty();
        assertThat(pushed).isFalse();
        assertThat(home.resolve("data")).doesNotExist();
    }

    @Test
    @Tag("agent-cli")
    void codexIsCheckedWithARealGuardDenialAndAnotherInstalledCliIsNamed() throws IOException {
        try (var model = new ScriptedModel()) {
            List<String> settings =
                    new ArrayList<>(InstalledAgentCli.CODEX.settingsFor(model, ScriptedModel.KEY, home));
            settings.add("reviewloop.worker.claude-code.program=/bin/false");

            assertThat(String.join("\n", checksAt("OK", doctor(0, pullRequest().url(), settings))))
                    .contains(
                            "Codex passed its smoke run with each model. It is confined by bubblewrap.",
                            "Codex asked the hook about a call, and obeyed its denial.",
                            "To make it the worker, set reviewloop.worker.kind=claude-code.");
        }
    }

    @Test
    void eachFaultIsNamedWithItsRemedy() throws IOException {
        var pr = repository(Map.of("a.txt", "a\n")).openFromFork("Theirs", Map.of("a.txt", "b\n"), false);
        pr.startDraftReview();
        pr.checks().hideFromToken();
        Files.writeString(
                Files.createDirectories(home.resolve(".copilot")).resolve("settings.json"),
                "// Mine\n{\"defaultPermissionMode\": \"allow-all\", \"trustedFolders\": [\"/\", \"/srv/ferry\"]}");

        JsonNode checks =
                doctor(1, pr.url(), List.of("spring.datasource.password=wrong", "reviewloop.verify.mode=host"));

        assertThat(checksAt("FAILURE", checks))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("database").contains("-> Check spring.datasource.url"),
                        line -> assertThat(line).contains("pending review", "-> Submit or discard"),
                        line -> assertThat(line).startsWith("confinement").contains("-> Set it to confined or ci"));
        assertThat(String.join("\n", checksAt("WARNING", checks)))
                .contains(
                        "could only be offered",
                        "may not read checks",
                        "Install it with `npm install",
                        "-> `reviewloop init`",
                        "allow-all",
                        "trusts /,")
                .doesNotContain("/srv/ferry");
    }

    @Test
    void aFaultInTheRepositorysFileAndAWorkerThatCannotAnswerFail() throws IOException {
        JsonNode checks = doctor(
                1,
                pullRequestWithRules("verfy: make\n").url(),
                List.of("reviewloop.worker.command=false", "reviewloop.worker.confined=false"));

        assertThat(checksAt("FAILURE", checks))
                .satisfiesExactly(
                        line -> assertThat(line).contains("`verfy` is not a known key", "-> Did you mean `verify`?"),
                        line -> assertThat(line).startsWith("worker").contains("exited with code 1"));
    }

    @Test
    void theCommandsArePrintedAndAWorkerThatAnswersPasses() throws IOException {
        needsBubblewrap();
        JsonNode checks = doctor(
                0,
                pullRequestWithRules("verify: make check\n").url(),
                List.of("reviewloop.worker.command=" + String.join(",", github.workerCommand())));

        assertThat(String.join("\n", checksAt("OK", checks)))
                .contains("verify: make check", "answered a trial triage task");
    }

    @Test
    void anAppNeedsNoTokenExceptForTheCodingAgent() throws IOException {
        // Starts a separate sandbox on the system clock, which doctor uses. GitHub rejects an App's signed token if the
        // clocks differ.
        github = Sandbox.start(home.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT);
        github.app().install("pilots");
        var pr = github.createRepository("pilots/ferry", Map.of()).openPullRequest("Edit", Map.of("a.txt", "a\n"));
        JsonNode checks;
        try {
            checks = doctor(
                    1,
                    pr.url(),
                    List.of(
                            "reviewloop.verify.mode=ci",
                            "reviewloop.worker.kind=coding-agent",
                            "reviewloop.github.token-file=" + home.resolve("no-token"),
                            "reviewloop.github.app.client-id=" + FakeApp.CLIENT_ID,
                            "reviewloop.github.app.private-key="
                                    + Files.writeString(home.resolve("app.pem"), FakeApp.privateKey())));
        } finally {
            github.close();
        }

        assertThat(String.join("\n", checksAt("OK", checks)))
                .contains("is installed for pilots", "knows the token as sandbox-app[bot]", "git may push");
        assertThat(checksAt("FAILURE", checks)).singleElement().asString().contains("Only a user's token");
    }

    @Test
    void itSaysThatItChoosesAProfileByNameAndNamesTheBotsThatAreNotListed() throws IOException {
        var pr = pullRequestWithRules("reviewers: {codex: optional}\n");
        pr.codex().finish(BotScript.clean());
        pr.bugbot().finish(BotScript.clean());
        JsonNode checks = doctor(
                0,
                pr.url(),
                List.of(
                        "reviewloop.verify.mode=ci",
                        "reviewloop.worker.kind=external",
                        "reviewloop.verify.profiles.old.repositories=harbour/old-name"));

        assertThat(checksAt("SKIPPED", checks))
                .anySatisfy(line ->
                        assertThat(line).startsWith("profile").contains("by the name", "follows the repository's id"));
        assertThat(checksAt("OK", checks)).anyMatch(line -> line.contains("Copilot (required), Codex (optional)."));
        assertThat(checksAt("WARNING", checks))
                .filteredOn(line -> line.startsWith("reviewers"))
                .singleElement()
                .asString()
                .contains("The bot Bugbot", "`bugbot: optional`");
    }

    @Test
    void aRejectedTokenAndAnUnknownSettingFail() throws IOException {
        github.faults().always("__type", FaultInjector.Fault.UNAUTHORIZED);

        assertThat(checksAt("FAILURE", doctor(1, "a/b#1", List.of("reviewloop.verify.mode=ci"))))
                .singleElement()
                .asString()
                .startsWith("credential")
                .contains("-> Set GITHUB_TOKEN");
        assertThat(checksAt("FAILURE", doctor(1, "a/b#1", List.of("reviewloop.max-round=3"))))
                .singleElement()
                .asString()
                .contains("-> Did you mean reviewloop.max-rounds?");
    }

    @Test
    void aKeyOrAPolicyThatWouldStopTheStartFails() throws IOException {
        Path nonsense = Files.writeString(home.resolve("nonsense"), "nonsense");

        JsonNode checks = doctor(
                1,
                pullRequest().url(),
                List.of(
                        "reviewloop.verify.mode=ci",
                        "reviewloop.worker.kind=external",
                        "reviewloop.guard.policy=" + nonsense,
                        "reviewloop.commit.signing.ssh-key=" + nonsense));

        assertThat(checksAt("FAILURE", checks))
                .satisfiesExactly(
                        line -> assertThat(line).startsWith("signing"),
                        line -> assertThat(line).startsWith("worker").contains("nonsense, line 1"));
    }

    @Test
    void eachModelOfTheBuiltInWorkerMakesASmokeRunAndEachFallbackIsChecked() throws IOException {
        try (var model = new ScriptedModel()) {
            ScriptedModel.Turn unknown = ScriptedModel.fails(ProviderFault.UNKNOWN_MODEL, null);
            model.on("It holds one word.\n\nEnd with", unknown);
            JsonNode checks = doctor(
                    1,
                    pullRequest().url(),
                    Stream.concat(
                                    model.settings(ProviderFormat.ANTHROPIC).stream(),
                                    Stream.of(
                                            "reviewloop.verify.mode=ci",
                                            "reviewloop.worker.command=false",
                                            "reviewloop.worker.confined=false",
                                            "reviewloop.worker.fallback=command,rules",
                                            "reviewloop.worker.model.triage.name=misspelt"))
                            .toList());

            assertThat(checksAt("WARNING", checks))
                    .anyMatch(line -> line.contains("The model scripted passed its smoke run. It has no price"));
            assertThat(checksAt("FAILURE", checks))
                    .satisfiesExactly(
                            line -> assertThat(line)
                                    .contains(
                                            "The model misspelt failed",
                                            "Status 404",
                                            "-> Check reviewloop.worker.model.name"),
                            line -> assertThat(line)
                                    .startsWith("fallback: command: ")
                                    .contains("exited with code 1"));
        }
    }
}
