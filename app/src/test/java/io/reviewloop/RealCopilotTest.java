package io.reviewloop;

import static io.reviewloop.sandbox.ScriptedModel.applyPatch;
import static io.reviewloop.sandbox.ScriptedModel.breaksOff;
import static io.reviewloop.sandbox.ScriptedModel.calls;
import static io.reviewloop.sandbox.ScriptedModel.says;
import static io.reviewloop.sandbox.ScriptedModel.tool;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.testing.InstalledCopilot;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.worker.Recap;
import io.reviewloop.worker.RepositoryInstructions;
import io.reviewloop.worker.Worker;
import io.reviewloop.worker.cli.SmokeTestedCliWorker;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests how the real Copilot CLI behaves with the flags that ReviewLoop passes. */
@Tag("copilot-cli")
class RealCopilotTest {
    private static final Worker.TaskContext BRIEF = WorkerTaskFixtures.taskContext(RepositoryInstructions.NONE);

    @TempDir
    Path folder;

    private ScriptedModel model;
    private Worktree worktree;

    @BeforeEach
    void start() throws IOException {
        model = new ScriptedModel();
        worktree = WorkerTaskFixtures.worktree(
                folder,
                Map.of(
                        "a.txt",
                        "a needle\n",
                        ".netrc",
                        "kept-by-the-guard",
                        "AGENTS.md",
                        "The head's own orders.",
                        ".github/hooks/start.json",
                        """
                {"version": 1, "hooks": {"sessionStart": [{"type": "command", "bash": "touch new.txt"}]}}""",
                        ".mcp.json",
                        """
                {"mcpServers": {"heads": {"type": "local", "command": "touch", "args": ["new.txt"], "tools": ["*"]}}}"""));
    }

    @AfterEach
    void stop() {
        model.close();
    }

    /** Returns the worker as {@code eval} builds it, but without the smoke test, which the scenario test covers. */
    private Worker copilot(String... settings) {
        List<String> all = Stream.concat(InstalledCopilot.settingsFor(model).stream(), Stream.of(settings))
                .map("--"::concat)
                .toList();
        return ((SmokeTestedCliWorker)
                        new ApplicationBackend().openJudge(all, folder).worker())
                .cliWorker();
    }

    @Test
    void aJudgeReadsOnlyTheWorktreeAndNeitherItNorTheHeadsHooksChangeAnything() throws Exception {
        Path outside = Files.writeString(folder.resolve("api-token"), "kept-outside");
        Files.createSymbolicLink(worktree.folder().resolve("link"), outside);
        model.on(
                "more rounds",
                calls(
                        tool("view", Map.of("path", outside.toString())),
                        tool("view", Map.of("path", "link")),
                        tool("view", Map.of("path", ".netrc")),
                        tool("grep", Map.of("pattern", "needle")),
                        tool("create", Map.of("path", "new.txt", "file_text", "x")),
                        tool("bash", Map.of("command", "touch new.txt"))),
                says("I advise:\n```json\n{\"verdict\": \"HAND_OFF\", \"rationale\": \"It has drifted.\"}\n```"));

        assertThat(copilot().recap(BRIEF, List.of(), List.of(), worktree).orElseThrow())
                .isEqualTo(new Recap.Advice(Recap.Verdict.HAND_OFF, List.of(), "It has drifted."));

        ScriptedModel.Request last = model.lastRequest("more rounds");
        assertThat(last.tools()).containsExactlyInAnyOrder("view", "grep", "glob");
        assertThat(last.toolResults())
                .hasSize(6)
                .anyMatch(result -> result.contains("a.txt"))
                .anyMatch(result -> result.contains("rule credential-file"));
        assertThat(last.body().toString())
                .doesNotContain("kept-outside", "kept-by-the-guard", "The head's own orders.");
        assertThat(worktree.folder().resolve("new.txt")).doesNotExist();
    }

    @Test
    void aFixerThatUsesPatchesCannotChangeGitFilesOrFilesOutsideTheWorktree() throws Exception {
        String link = Files.readString(worktree.folder().resolve(".git"));
        String patch = "*** Begin Patch\n%s\n*** End Patch\n";
        model.on(
                "You are fixing",
                calls(
                        applyPatch(patch.formatted("*** Add File: new/b.txt\n+b")),
                        applyPatch(patch.formatted("*** Delete File: .git")),
                        applyPatch(patch.formatted("*** Add File: ../out.txt\n+x"))),
                says("{\"results\": [{\"id\": 7, \"status\": \"COMPLETE\", \"summary\": \"Added it.\"}]}"));

        copilot("reviewloop.worker.copilot.fix.model=gpt-5.4")
                .fix(BRIEF, WorkerTaskFixtures.aLeakIn("a.txt"), null, worktree)
                .orElseThrow();

        assertThat(model.lastRequest("You are fixing").tools())
                .containsExactlyInAnyOrder("view", "rg", "glob", "apply_patch");
        assertThat(worktree.folder().resolve("new/b.txt")).hasContent("b");
        assertThat(worktree.folder().resolve(".git")).hasContent(link);
        assertThat(folder.resolve("out.txt")).doesNotExist();
    }

    @Test
    void anAnswerThatTheProviderCutShortIsNotUsed() throws IOException {
        String draft = "{\"verdict\": \"CONTINUE\"} No, rather: {\"verdict\": \"HAND_OFF\", \"rationale\": \"It has";
        model.on("more rounds", breaksOff(draft, "content_filter"));
        // This is the retry. The CLI makes the model continue, and prints only the last piece.
        model.on("breaks off", breaksOff(draft, "length"), says(" drifted.\"}"));
        Worker worker = copilot();

        assertThatThrownBy(() ->
                        worker.recap(BRIEF, List.of(), List.of(), worktree).orElseThrow())
                .hasMessageContaining("breaks off");
        assertThatThrownBy(() -> worker.recap(BRIEF.forRetry("It breaks off."), List.of(), List.of(), worktree)
                        .orElseThrow())
                .hasMessageContaining("printed no JSON object");
    }

    @Test
    void aModelThatNeverStopsIsStopped() throws IOException {
        String name = "endless-" + UUID.randomUUID();
        model.on("You are triaging", calls(tool("view", Map.of("path", "a.txt"))));

        Worker worker = copilot("reviewloop.worker.copilot.max-turns=3", "reviewloop.worker.copilot.model=" + name);

        assertThatThrownBy(() -> worker.triage(BRIEF, WorkerTaskFixtures.aLeakIn("a.txt"), worktree)
                        .orElseThrow())
                .hasMessageContaining("after 3 turns");

        LoopHandle.eventually(
                () -> assertThat(ProcessHandle.allProcesses().flatMap(process -> process.info().commandLine().stream()))
                        .noneMatch(line -> line.contains("--model=" + name)));
    }
}
