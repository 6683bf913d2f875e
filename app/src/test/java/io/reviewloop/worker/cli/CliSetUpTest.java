package io.reviewloop.worker.cli;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.platform.DoctorResult;
import io.reviewloop.startup.Settings;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.ui.doctor.WorkerCheck;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.WorkerFactory;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests choosing Claude Code or Codex, and their credentials, on a machine without bubblewrap. A script replaces both. */
class CliSetUpTest {
    @TempDir
    Path home;

    private final Map<String, String> service = new HashMap<>();
    private Path program;

    @BeforeEach
    void install() throws IOException {
        service.put("HOME", home.toString());
        program = write("agent", """
                #!/bin/sh
                PATH=/usr/bin:/bin
                case "$*" in --version) echo 'codex-cli 1.2.3 (Claude Code)'; exit;; esac
                cd "$HOME"; env > env; own=$CLAUDE_CONFIG_DIR$CODEX_HOME; ls -A "$own" > files
                if [ -f "$own/.credentials.json" ]; then cp "$own/.credentials.json" copy; . ./task; fi
                cd "$OLDPWD"; cat word.txt > note.txt
                echo '{"type": "assistant", "message": {"id": "1"}}'
                printf '{"type": "result", "subtype": "success", "is_error": false, "result": "{\\\\"word\\\\": \\\\"%s\\\\"}"}\\n' "$(cat word.txt)"
                """);
        assertThat(program.toFile().setExecutable(true)).isTrue();
    }

    private Path write(String name, String content) throws IOException {
        Files.createDirectories(home.resolve(name).getParent());
        return Files.writeString(home.resolve(name), content);
    }

    private Settings settings(String... settings) throws IOException {
        return SettingsTest.read(Stream.concat(
                        Stream.of(
                                "copilot.program=absent", "claude-code.program=" + program, "codex.program=" + program),
                        Stream.of(settings))
                .map("reviewloop.worker."::concat)
                .toArray(String[]::new));
    }

    private Worker prepared(String... settings) throws IOException {
        Settings all = settings(settings);
        var machine = new HostMachine(service, home, Files.createTempDirectory(home, "data"), List.of(), null);
        Worker worker = WorkerFactory.standalone(
                        all.worker(), all.verify(), GuardPolicyParser.BUILT_IN, machine, Clock.systemUTC())
                .create();
        worker.prepare();
        return worker;
    }

    @Test
    void autoPicksNeitherButTheLineThatTurnsEachOnIsGiven() throws IOException {
        service.put("ANTHROPIC_API_KEY", "a-key-that-lies-here");

        assertThat(prepared().name()).isEqualTo("rules");
        assertThat(home.resolve("env")).doesNotExist();
        assertThat(InstalledCli.findUnused(settings().worker()))
                .map(InstalledCli::describeHowToEnable)
                .satisfiesExactly(
                        line -> assertThat(line)
                                .contains("Claude Code is installed", "reviewloop.worker.kind=claude-code"),
                        line -> assertThat(line).contains("Codex is installed", "reviewloop.worker.kind=codex"));
        assertThat(InstalledCli.findUnused(settings("kind=codex").worker()))
                .map(InstalledCli::title)
                .containsExactly("Claude Code");
    }

    @Test
    void aMissingProgramOrAnUnknownEffortIsNamedAtStart() {
        assertThatThrownBy(() -> settings("kind=codex", "codex.program=absent"))
                .hasMessageContainingAll("reviewloop.worker.codex.program", "npm install -g @openai/codex");
        assertThatThrownBy(() -> settings("kind=claude-code", "claude-code.fix.reasoning=none"))
                .hasMessageContainingAll("reviewloop.worker.claude-code.reasoning", "low, medium");
    }

    @Test
    void codexIsNotStartedWithoutACredentialAndGetsOnlyItsOwn() throws IOException {
        service.putAll(Map.of("GITHUB_TOKEN", "not-for-codex", "ANTHROPIC_API_KEY", "not-for-codex"));

        assertThat(prepared("kind=codex").warnings().get(0)).contains("Codex is not signed in", "codex login");
        assertThat(home.resolve("env")).doesNotExist();

        service.put("OPENAI_API_KEY", "the-key");
        write(".codex/auth.json", "{}");
        prepared("kind=codex", "env=ANTHROPIC_API_KEY=not-for-codex,COPILOT_GITHUB_TOKEN=not-for-codex");

        assertThat(home.resolve("env"))
                .content()
                .contains("CODEX_API_KEY=the-key")
                .doesNotContain("not-for-codex");
        assertThat(home.resolve("files")).hasContent("config.toml");
    }

    @Test
    void onlyTheLoginIsCopiedAndRenewedTokensAreStored() throws IOException {
        Path login =
                write(".claude/.credentials.json", json("{'claudeAiOauth':{'refreshToken':'old'},'mcpOAuth':'mine'}"));
        write(".claude/settings.json", "{}");
        write(
                "task",
                "echo '%s' > \"$own/.credentials.json\"".formatted(json("{'claudeAiOauth':{'refreshToken':'new'}}")));

        Worker worker = prepared("kind=claude-code");

        assertThat(home.resolve("files").toFile()).content().doesNotContain("settings.json");
        assertThat(home.resolve("copy")).hasContent(json("{'claudeAiOauth':{'refreshToken':'old'}}"));
        assertThat(login).hasContent(json("{'claudeAiOauth':{'refreshToken':'new'},'mcpOAuth':'mine'}"));
        List<DoctorResult> checks = new ArrayList<>();
        WorkerCheck.run(worker, () -> worker, checks::add);
        assertThat(checks.get(0).message()).contains("Claude Code passed its smoke run", "not confined by bubblewrap");
        assertThat(checks.get(1).message()).contains("The guard was not asked");
    }

    @Test
    void tokensThatWereRenewedJustBeforeAnOutageAreStored() throws IOException {
        String old = json("{'claudeAiOauth':{'refreshToken':'old'}}");
        Path login = write(".claude/.credentials.json", old);
        String renews = "echo '%s' > \"$own/.credentials.json\"; ".formatted(old.replace("old", "new"));
        write("task", renews + "echo 'Unable to connect' >&2; exit 1");

        assertThat(prepared("kind=claude-code").warnings().get(0)).contains("provider is down");
        assertThat(login).hasContent(old.replace("old", "new"));
    }

    @Test
    void theSecondOpinionsModelGetsASmokeRun() throws IOException {
        CliSettings codex =
                settings("codex.second-opinion.model=other").worker().codex();

        assertThat(CliSmokeTest.neededFor(codex.models()))
                .extracting(run -> run.model().name())
                .containsExactly(null, "other");
    }

    @Test
    void aFailedRunOrANewerLoginKeepsTheUsersLogin() throws IOException {
        String old = json("{'claudeAiOauth':{'refreshToken':'the-old-token'}}");
        Path login = write(".claude/.credentials.json", old);
        String replacesTheCopy = "echo '%s' > \"$own/.credentials.json\"; ".formatted(json("{'claudeAiOauth':{}}"));
        write("task", replacesTheCopy + "echo 'Not logged in' >&2; exit 1");

        assertThat(prepared("kind=claude-code").warnings().get(0)).contains("Claude Code is not signed in");
        assertThat(login).hasContent(old);

        write("task", replacesTheCopy + "echo '%s' > .claude/.credentials.json".formatted(old.replace("old", "newer")));

        assertThat(prepared("kind=claude-code").warnings()).isEmpty();
        assertThat(login).content().contains("the-newer-token");
    }

    private static String json(String singleQuoted) {
        return singleQuoted.replace('\'', '"');
    }
}
