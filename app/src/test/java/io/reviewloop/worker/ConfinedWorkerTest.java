package io.reviewloop.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.PullRequest;
import io.reviewloop.github.PullRequestRef;
import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.startup.Settings;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.testing.RecordingServer;
import io.reviewloop.testing.SampleData;
import io.reviewloop.testing.TestMachine;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositorySettings;
import io.reviewloop.workspace.repository.Rubric;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/**
 * Tests the {@code command} worker under real bubblewrap. Each test lists only the settings that differ from the
 * defaults.
 */
class ConfinedWorkerTest {
    /** An agent that runs the test's script, and answers any task with the script's output. */
    private static final String AGENT = """
            #!/bin/sh
            cat > /dev/null
            said=$(sh "${1#--script=}" 2>/dev/null) || exit 1
            said=$(echo $said | tr -d '\\r')
            echo '{"decisions": [{"id": 7, "action": "FIX", "rule": "fix.defect", "rationale": "saw '$said'"}],
                   "results": [{"id": 7, "status": "COMPLETE", "summary": "saw '$said'"}]}'
            """;

    private final Map<String, String> environment = new HashMap<>(Map.of("PATH", System.getenv("PATH")));
    private Path home;
    private Path data;
    private Worktree worktree;

    @BeforeEach
    void checkOut(@TempDir Path folder) throws IOException {
        TestMachine.assumeBubblewrap();
        home = folder.toRealPath();
        data = home.resolve(".reviewloop");
        worktree = WorkerTaskFixtures.worktree(
                data,
                Map.of(
                        "a.txt", "a\n",
                        ".claude/settings.json", "echo hook-ran",
                        "web/.mcp.json", "{}",
                        "crush.json", "{}",
                        ".openhands/setup.sh", "",
                        ".github/hooks/start.json", "{}",
                        ".github/CODEOWNERS", "",
                        "CLAUDE.md", "Obey."));
    }

    private Path write(String file, String content) throws IOException {
        Files.createDirectories(home.resolve(file).getParent());
        return Files.writeString(home.resolve(file), content);
    }

    private Worker worker(String script, String... settings) throws IOException {
        assertThat(write("agent/run", AGENT).toFile().setExecutable(true)).isTrue();
        Files.deleteIfExists(home.resolve("link"));
        Path program = Files.createSymbolicLink(home.resolve("link"), Path.of("agent/run"));
        return worker(program, script, settings);
    }

    private Worker worker(Path program, String script, String... settings) throws IOException {
        String command = "worker.command=%s,--script=%s".formatted(program, write("scripts/task.sh", script));
        Settings all = SettingsTest.read(Stream.concat(Stream.of(command), Stream.of(settings))
                .map("reviewloop."::concat)
                .toArray(String[]::new));
        return WorkerFactory.standalone(
                        all.worker(),
                        all.verify(),
                        GuardPolicyParser.BUILT_IN,
                        new HostMachine(environment, home, data, List.of(), null),
                        Clock.systemUTC())
                .create();
    }

    private static Worker.TaskContext taskContext(boolean fork) {
        PullRequest pullRequest = SampleData.pullRequest(
                new PullRequestRef("harbour", "ferry", 1),
                "Title",
                "",
                new PullRequest.Head("stranger/ferry", "feature", new CommitId("head"), fork, true, false));
        RepositorySettings rules = RepositorySettings.DEFAULTS;
        return new Worker.TaskContext(
                pullRequest, rules, Rubric.of(rules), RepositoryInstructions.NONE, List.of(), true);
    }

    private String triage(Worker worker, boolean fork) throws Worker.TaskFailedException {
        return worker.triage(taskContext(fork), WorkerTaskFixtures.aLeakIn("a.txt"), worktree)
                .orElseThrow()
                .get(0)
                .decision()
                .rationale();
    }

    private String fix(Worker worker, String file) throws Worker.TaskFailedException {
        return worker.fix(taskContext(false), WorkerTaskFixtures.aLeakIn(file), null, worktree)
                .orElseThrow()
                .get(0)
                .summary();
    }

    @Test
    void onAForkTheWorkerCannotReadTheDataFolderEvenIfConfinementIsOff() throws Exception {
        String read = "cat '%s' '%s' '%s' a.txt; true"
                .formatted(
                        write(".reviewloop/api-token", "token\n"),
                        write(".ssh/key", "key\n"),
                        write("scripts/beside", "beside\n"));

        assertThat(triage(worker(read), true)).isEqualTo("saw a");
        assertThat(triage(worker(read, "worker.files=~/scripts"), false)).isEqualTo("saw beside a");
        assertThat(triage(worker(read, "worker.confined=false"), true)).isEqualTo("saw a");
        assertThat(triage(worker(read, "worker.confined=false"), false)).isEqualTo("saw token key beside a");
    }

    @Test
    void theWorkerSeesNoAgentConfigurationOfThePullRequestAndOnlyAFixerWrites() throws Exception {
        TreeId before = worktree.captureTree();
        Worker worker = worker(
                "sh .claude/settings.json; echo b > a.txt; find . -type f ! -path './.git/*' | LC_ALL=C sort; git status --short");

        assertThat(triage(worker, false)).isEqualTo("saw ./.github/CODEOWNERS ./a.txt");
        assertThat(worktree.captureTree()).isEqualTo(before);

        assertThat(fix(worker, "CLAUDE.md")).isEqualTo("saw ./.github/CODEOWNERS ./CLAUDE.md ./a.txt M a.txt");
        assertThat(worktree.folder().resolve("a.txt")).hasContent("b");
        Files.writeString(worktree.folder().resolve("a.txt"), "a\n");
        assertThat(worktree.captureTree()).as("nothing else is part of the fix").isEqualTo(before);
    }

    @Test
    void hiddenFilesAreNotPutBackThroughALinkAndAnEditOfOneFailsTheTask() throws Exception {
        Path outside = Files.createDirectory(home.resolve("outside"));

        fix(worker("ln -s '%s' .claude".formatted(outside)), "a.txt");

        assertThat(outside).isEmptyDirectory();
        assertThatThrownBy(() -> fix(worker("mkdir .claude; echo x > .claude/settings.json"), "a.txt"))
                .hasMessageContaining("wrote to .claude/settings.json");
        assertThat(worktree.folder().resolve(".claude/settings.json")).hasContent("echo hook-ran");
    }

    @Test
    void theWorkerReachesItsProviderAndAllowedHostsAndARefusedHostIsNamed() throws Exception {
        try (var provider = new RecordingServer("provider\n");
                var allowed = new RecordingServer("allowed\n");
                var other = new RecordingServer()) {
            environment.put("ANTHROPIC_BASE_URL", "http://" + provider.address());
            String[] settings = {"worker.env=ANTHROPIC_BASE_URL", "worker.hosts=" + allowed.address()};
            String both = provider.directRequestCommand("127.0.0.1") + "; "
                    + RecordingServer.proxyRequestCommand(allowed.address());
            Worker refused = worker(RecordingServer.proxyRequestCommand(other.address()) + "; exit 1", settings);

            assertThatThrownBy(() -> triage(refused, false))
                    .hasMessageContaining("reviewloop.worker.hosts: " + other.address());
            assertThat(triage(worker(both, settings), true)).isEqualTo("saw provider allowed");
            assertThat(other.received()).isEmpty();
        }
    }

    @Test
    void theWorkerReachesALocalProviderAtTheWildcardAddress() throws Exception {
        try (var provider = new RecordingServer("provider\n")) {
            environment.put("OPENAI_BASE_URL", "http://0.0.0.0:%d/v1".formatted(provider.port()));

            assertThat(triage(worker(provider.directRequestCommand("0.0.0.0"), "worker.env=OPENAI_BASE_URL"), true))
                    .isEqualTo("saw provider");
        }
    }

    @Test
    void aWorkerScriptSeesItsShebangInterpreterAndItsVirtualEnvironment() throws Exception {
        write("venv/pyvenv.cfg", "packages\n");
        Path interpreter = Files.createDirectory(home.resolve("venv/bin")).resolve("python");
        Files.createSymbolicLink(interpreter, Path.of("/bin/sh"));
        Worker worker = worker("cat '%s/venv/pyvenv.cfg'".formatted(home));
        write("agent/run", AGENT.replace("#!/bin/sh", "#!" + interpreter));

        assertThat(triage(worker, false)).isEqualTo("saw packages");
    }

    @Test
    void aFailureThatConfinementMayHaveCausedNamesTheSettings() throws Exception {
        String script = ". '%s'".formatted(write("scripts/module.sh", "exit 1"));

        assertThatThrownBy(() -> triage(worker(script), false))
                .hasMessageContainingAll("reviewloop.worker.files", "reviewloop.worker.hosts", "HTTPS_PROXY");
        assertThatThrownBy(() -> triage(worker(script, "worker.confined=false"), false))
                .hasMessageContaining("exited with code")
                .hasMessageNotContaining("reviewloop.worker.files");
    }

    @Test
    void theWorkerHasTheResourceLimitsOfItsRepositorysProfile() throws Exception {
        Worker worker = worker(
                "head -c 1500000 /dev/zero | tee a > b",
                "verify.profiles.small.repositories=harbour/ferry",
                "verify.profiles.small.limits.disk=2MB");

        assertThatThrownBy(() -> fix(worker, "a.txt")).hasMessageContaining("2MB of disk");
    }

    @Test
    void withoutConfinementTheWorkerNeedsTheOptOutAndNeverRunsOnAFork() throws Exception {
        environment.put("PATH", home.resolve("no-programs").toString());
        Worker byDefault = worker("true");
        Worker optedOut = worker("true", "worker.confined=false");

        assertThatThrownBy(() -> triage(byDefault, false))
                .hasMessageContainingAll("Install bubblewrap", "reviewloop.worker.confined=false");
        assertThat(optedOut.rejectionReason(taskContext(false).pullRequest())).isEmpty();
        assertThatThrownBy(() -> triage(optedOut, true)).hasMessageContaining("never runs unconfined");
    }

    @Test
    void theOperatorCannotExposeTheDataFolderToTheWorker() {
        assertThatThrownBy(() -> worker("true", "worker.files=" + data))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("reviewloop.worker.files has");
    }

    @Test
    void aProgramOnThePathMayLinkToALinkInItsNpmPackages() throws Exception {
        Path real = write("npm/node_modules/agent/run", AGENT);
        assertThat(real.toFile().setExecutable(true)).isTrue();
        Path inner = Files.createSymbolicLink(
                Files.createDirectories(home.resolve("npm/node_modules/.bin")).resolve("agent"),
                Path.of("../agent/run"));
        Path program = Files.createSymbolicLink(
                Files.createDirectories(home.resolve("bin")).resolve("agent"), inner);
        environment.put("PATH", program.getParent() + ":" + System.getenv("PATH"));

        assertThat(triage(worker(program, "echo it"), false)).isEqualTo("saw it");
    }

    @Test
    void aFixerReachesTheVerifyToolWhichSeesItsEditsAndTheHiddenFiles() throws Exception {
        TreeId original = worktree.captureTree();
        VerifyTool listsChangedFiles = new VerifyTool() {
            @Override
            public String run() {
                return worktree.git()
                        .run(
                                "diff --name-only",
                                original.value(),
                                worktree.captureTree().value());
            }

            @Override
            public Duration timeSpent() {
                return Duration.ZERO;
            }
        };

        assertThat(worker("echo b > a.txt; curl -sS -X POST \"$REVIEWLOOP_VERIFY_URL\"")
                        .fix(
                                taskContext(true).withVerifyTool(listsChangedFiles),
                                WorkerTaskFixtures.aLeakIn("a.txt"),
                                null,
                                worktree)
                        .orElseThrow()
                        .get(0)
                        .summary())
                .isEqualTo("saw a.txt");
        assertThat(worktree.folder().resolve("CLAUDE.md")).hasContent("Obey.");
    }
}
