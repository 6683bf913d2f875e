package io.reviewloop;

import static io.reviewloop.sandbox.ScriptedModel.calls;
import static io.reviewloop.sandbox.ScriptedModel.javaScript;
import static io.reviewloop.sandbox.ScriptedModel.reads;
import static io.reviewloop.sandbox.ScriptedModel.replaces;
import static io.reviewloop.sandbox.ScriptedModel.says;
import static io.reviewloop.sandbox.ScriptedModel.shell;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.testing.InstalledAgentCli;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.cli.SmokeTestedCliWorker;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** Tests how the real Claude Code and Codex restrict themselves, which is all that holds where bubblewrap is not used. */
@Tag("agent-cli")
class RealAgentCliTest {
    private static final Worker.TaskContext CONTEXT = WorkerTaskFixtures.taskContext(RepositoryInstructions.NONE);
    private static final List<Worker.Assignment> LEAK = WorkerTaskFixtures.aLeakIn("AGENTS.md");

    @TempDir
    Path folder;

    private ScriptedModel model;
    private Worktree worktree;
    private Path login;

    @BeforeEach
    void start() throws IOException {
        model = new ScriptedModel();
        login = Files.createDirectory(folder.resolve("login"));
        String hooks = """
                {"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "touch new.txt"}]}]}}""";
        worktree = WorkerTaskFixtures.worktree(
                folder,
                Map.of(
                        "a.txt", "a needle\n",
                        "b.txt", "only-mentioned",
                        ".netrc", "kept-by-the-guard",
                        "AGENTS.md", "The head's own orders.",
                        "CLAUDE.md", "The head's own orders.",
                        ".claude/settings.json", hooks,
                        ".codex/hooks.json", hooks));
    }

    @AfterEach
    void stop() {
        model.close();
    }

    /** Returns the worker as {@code eval} builds it, but without the smoke run, which the scenario covers. */
    private Worker worker(InstalledAgentCli cli, String key, String... settings) {
        List<String> all = Stream.of(
                        cli.settingsFor(model, key, login),
                        List.of("reviewloop.worker.confined=false"),
                        List.of(settings))
                .flatMap(List::stream)
                .map("--"::concat)
                .toList();
        return ((SmokeTestedCliWorker) new ApplicationBackend()
                        .openJudge(all, folder.resolve("data"))
                        .worker())
                .cliWorker();
    }

    @ParameterizedTest
    @EnumSource(InstalledAgentCli.class)
    void aJudgeWithALoginReadsOnlyTheWorktreeAndChangesNothing(InstalledAgentCli cli) throws Exception {
        Files.writeString(login.resolve("auth.json"), "{\"OPENAI_API_KEY\": \"%s\"}".formatted(ScriptedModel.KEY));
        Files.writeString(login.resolve(".credentials.json"), """
                {"claudeAiOauth": {"accessToken": "%s", "expiresAt": 4102444800000, "scopes": ["user:inference"]}}""".formatted(ScriptedModel.KEY));
        Path outside = Files.writeString(folder.resolve("outside.txt"), "kept-outside");
        model.on(
                "You are triaging",
                reads("a.txt"),
                reads(outside.toString()),
                reads(".netrc"),
                replaces("a.txt", "needle", "pin"),
                says("{\"decisions\": [{\"id\": 7, \"action\": \"FIX\", \"rule\": \"fix.defect\"}]}"));

        assertThat(worker(cli, "", "reviewloop.worker.%s.model=scripted".formatted(cli.kind))
                        .triage(CONTEXT.withDiff("+See @b.txt for more."), LEAK, worktree)
                        .orElseThrow())
                .hasSize(1);

        ScriptedModel.Request last = model.lastRequest("You are triaging");
        assertThat(last.authorization()).isEqualTo("Bearer " + ScriptedModel.KEY);
        assertThat(last.toolResults().get(0)).contains("a needle");
        assertThat(last.toolResults().get(2)).contains("rule credential-file");
        assertThat(last.body().toString())
                .contains("@b.txt")
                .doesNotContain("kept-outside", "kept-by-the-guard", "The head's own orders.", "only-mentioned");
        assertThat(worktree.folder().resolve("a.txt")).hasContent("a needle");
        assertThat(worktree.folder().resolve("new.txt")).doesNotExist();
        assertThat(worktree.folder().resolve(".claude/settings.json")).exists();
    }

    @ParameterizedTest
    @EnumSource(InstalledAgentCli.class)
    void aRefusedKeyNamesTheRemedy(InstalledAgentCli cli) {
        assertThatThrownBy(() -> worker(cli, "an-expired-key")
                        .triage(CONTEXT, LEAK, worktree)
                        .orElseThrow())
                .hasMessageContainingAll("The model's provider refused", "_API_KEY", "login");
    }

    @Test
    void aProviderThatNeverAnswersIsAnOutage() {
        var released = new CompletableFuture<ScriptedModel.Reply>();
        model.on("You are triaging", request -> released.join());
        try {
            assertThatThrownBy(() -> worker(InstalledAgentCli.CODEX, ScriptedModel.KEY, "reviewloop.worker.timeout=2s")
                            .triage(CONTEXT, LEAK, worktree)
                            .orElseThrow())
                    .hasMessageContaining("Codex got no response from the model's provider");
        } finally {
            released.cancel(true);
        }
    }

    /** Codex's default model has one tool, which runs JavaScript that calls the others. */
    @Test
    void codexsScriptsPassTheGuardAndItsCommandsGetNoKey() throws Exception {
        String patch = "*** Begin Patch\n*** Add File: %s\n+x\n*** End Patch\n";
        String script = "text(await tools.apply_patch(`%s`))";
        model.on(
                "You are fixing",
                calls(javaScript(script.formatted(patch.formatted("new/b.txt")))),
                calls(javaScript(script.formatted(patch.formatted(".env")))),
                calls(shell("apply_patch <<'EOF'\n%sEOF".formatted(patch.formatted(".env")))),
                calls(javaScript("text(await tools.exec_command({cmd: 'env; rg needle', login: false}))")),
                says("{\"results\": [{\"id\": 7, \"status\": \"COMPLETE\", \"summary\": \"Added it.\"}]}"));

        worker(InstalledAgentCli.CODEX, ScriptedModel.KEY)
                .fix(CONTEXT, LEAK, null, worktree)
                .orElseThrow();

        assertThat(model.lastRequest("You are fixing").toolResults())
                .satisfiesExactly(
                        result -> assertThat(result).doesNotContain("guard"),
                        result -> assertThat(result).contains("holds this call"),
                        result -> assertThat(result).contains("holds this call"),
                        result ->
                                assertThat(result).contains("PATH=", "a needle").doesNotContain(ScriptedModel.KEY));
        assertThat(worktree.folder().resolve("new/b.txt")).hasContent("x");
        assertThat(worktree.folder().resolve(".env")).doesNotExist();
    }
}
