package io.reviewloop.worker;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.platform.Problem;
import io.reviewloop.startup.Settings;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestClock;
import io.reviewloop.testing.WorkerTaskFixtures;
import io.reviewloop.workspace.confinement.HostMachine;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests choosing a worker, the smoke run of Copilot CLI and classifying its failures. A shell script replaces the CLI. */
class WorkerFactoryTest {
    private static final Worker.TaskContext BRIEF = WorkerTaskFixtures.taskContext(RepositoryInstructions.NONE);
    private static final String DECIDES = """
            answer '{"decisions": [{"id": 7, "action": "FIX", "rule": "fix.defect", "rationale": "It leaks."}]}'""";
    private static final String SIGNED_OUT = "echo 'Error: No authentication information found.' >&2; exit 1";

    /** The tests share it, because triage changes no file. */
    private static Worktree worktree;

    @TempDir
    Path folder;

    private final TestClock clock = new TestClock();
    private final Map<String, String> service = new HashMap<>();
    private Path program;

    @BeforeAll
    static void checkOut(@TempDir Path repository) throws IOException {
        worktree = WorkerTaskFixtures.worktree(repository, Map.of("a.txt", "a\n"));
    }

    @BeforeEach
    void install() throws IOException {
        service.putAll(Map.of("PATH", System.getenv("PATH"), "HOME", folder.toString()));
        program = Files.writeString(folder.resolve("copilot"), """
                #!/bin/sh
                here=$(dirname "$0")
                answer() {
                  printf '{"type": "assistant.message", "data": {"content": "%s"}}\\n' "$(echo "$1" | sed 's/"/\\\\"/g')"
                  echo '{"type": "result", "exitCode": 0}'
                }
                case "$*" in *--version) cat "$here/version"; exit;; esac
                cat > "$here/prompt"; env > "$here/env"; echo "$@" > "$here/arguments"
                if [ -f word.txt ]; then kind=smoke; else kind=task; fi
                echo $kind >> "$here/runs"
                mkdir -p "$COPILOT_HOME/session-state/1"; transcript=$COPILOT_HOME/session-state/1/events.jsonl
                echo '{"type": "hook.end", "data": {"hookType": "sessionStart", "success": true}}' > "$transcript"
                . "$here/$kind"
                """);
        assertThat(program.toFile().setExecutable(true)).isTrue();
        write("version", "GitHub Copilot CLI 1.0.102.");
        write("runs", "");
        passesTheSmokeRun();
        write("task", DECIDES);
    }

    private void passesTheSmokeRun() throws IOException {
        write("smoke", "cat word.txt > note.txt; answer \"{\\\"word\\\": \\\"$(cat word.txt)\\\"}\"");
    }

    private void write(String name, String content) throws IOException {
        Files.createDirectories(folder.resolve(name).getParent());
        Files.writeString(folder.resolve(name), content + "\n");
    }

    private String read(String name) throws IOException {
        return Files.readString(folder.resolve(name)).strip();
    }

    private Worker pick(String... settings) throws IOException {
        String[] all = Stream.concat(Stream.of("copilot.program=" + program), Stream.of(settings))
                .map("reviewloop.worker."::concat)
                .toArray(String[]::new);
        Settings read = SettingsTest.read(all);
        return WorkerFactory.standalone(
                        read.worker(),
                        read.verify(),
                        GuardPolicyParser.BUILT_IN,
                        new HostMachine(service, folder, folder.resolve("data"), List.of(), null),
                        clock)
                .create();
    }

    private String triage(Worker worker) throws Worker.TaskFailedException {
        return worker.triage(BRIEF, WorkerTaskFixtures.aLeakIn("a.txt"), worktree)
                .orElseThrow()
                .get(0)
                .decision()
                .rule();
    }

    @Test
    void autoPrefersTheCommandThenCopilotThenRulesWithoutRunningAny() throws IOException {
        assertThat(pick("command=git").name()).isEqualTo("command");
        assertThat(pick().name()).isEqualTo("copilot-cli");
        assertThat(pick().warnings()).isEmpty();
        assertThat(pick("copilot.program=absent").warnings())
                .singleElement()
                .asString()
                .contains("the rules worker is in use", "was not found as \"absent\"", "npm install");
        assertThatThrownBy(() -> pick("kind=copilot-cli", "copilot.program=./copilot"))
                .hasMessageContaining("reviewloop.worker.copilot.program");
        assertThat(read("runs")).isEmpty();
    }

    @Test
    void aClassicTokenIsExplainedBeforeAnyRun() throws Exception {
        service.put("COPILOT_GITHUB_TOKEN", "ghp_classic");

        assertThat(triage(pick())).isEqualTo("rail.no-model");
        assertThat(pick().warnings().get(0))
                .contains("COPILOT_GITHUB_TOKEN holds a classic token", "Copilot Requests")
                .doesNotContain("ghp_classic");
        assertThatThrownBy(() -> pick("kind=copilot-cli"))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("classic token");
        assertThat(read("runs")).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void noWorkerGetsTheServicesTokens(boolean command) throws Exception {
        Stream.of(
                        "GITHUB_TOKEN",
                        "GH_TOKEN",
                        "REVIEWLOOP_API_TOKEN",
                        "SPRING_DATASOURCE_PASSWORD",
                        "REVIEWLOOP_NOTIFY_WEBHOOK_SECRET")
                .forEach(name -> service.put(name, "ghp_the-services"));
        service.putAll(Map.of("COPILOT_GITHUB_TOKEN", "github_pat_own", "COPILOT_ALLOW_ALL", "true"));
        write(
                "agent",
                "env > '%s/env'; echo '{\"decisions\": [{\"id\": 7, \"action\": \"FIX\", \"rule\": \"fix.defect\"}]}'"
                        .formatted(folder));

        assertThat(triage(
                        command
                                ? pick("command=sh," + folder.resolve("agent"), "confined=false")
                                : pick("env=COPILOT_ALLOW_ALL")))
                .isEqualTo("fix.defect");

        assertThat(read("env"))
                .contains("COPILOT_GITHUB_TOKEN=github_pat_own")
                .doesNotContain("the-services", "COPILOT_ALLOW_ALL");
    }

    @Test
    void theBriefGoesOnStandardInputAndSecretsNeitherOnTheCommandLineNorIntoTheAnswer() throws Exception {
        service.putAll(
                Map.of("COPILOT_PROVIDER_API_KEY", "the-providers-key", "COPILOT_PROVIDER_WIRE_API", "responses"));
        write("task", DECIDES.replace("It leaks.", "It leaks the-providers-key in responses."));

        assertThat(pick().triage(BRIEF, WorkerTaskFixtures.aLeakIn("a.txt"), worktree)
                        .orElseThrow()
                        .get(0)
                        .decision()
                        .rationale())
                .isEqualTo("It leaks *** in responses.");
        assertThat(read("prompt")).contains("A leak.");
        assertThat(read("arguments"))
                .doesNotContain("A leak.", "the-providers-key", "allow-all", "yolo", "--allow-tool", "trust");
    }

    @Test
    void aRunsHomeFolderHoldsOnlyTheLoginAndIsDeletedAfterwards() throws Exception {
        write(".copilot/config.json", """
                // This file is managed automatically.
                {"authTokens": {"https://github.com:author": {"token": "gho_stored"}}, "trustedFolders": ["/"],
                 "lastLoggedInUser": {"host": "https://github.com", "login": "author"}}""");
        write(".copilot/hooks/mine.json", "{}");
        write("task", "(cd \"$COPILOT_HOME\"; ls -ld .; ls -R; cat config.json) > \"$here/home\"; " + DECIDES);

        triage(pick());

        assertThat(read("home"))
                .contains("drwx------", "gho_stored", "lastLoggedInUser")
                .doesNotContain("trustedFolders", "mine.json");
        assertThat(folder.resolve("data/copilot/runs")).isEmptyDirectory();
    }

    @Test
    void eachVersionAndModelHasOneSmokeRunEvenAcrossRestarts() throws Exception {
        triage(pick());
        Worker restarted = pick();
        triage(restarted);
        write("version", "GitHub Copilot CLI 1.0.103.");
        triage(restarted);
        triage(pick("copilot.triage.model=small", "copilot.triage.reasoning=low"));

        assertThat(read("runs").lines()).containsExactly("smoke", "task", "task", "smoke", "task", "smoke", "task");
        assertThat(read("arguments")).contains("--model=small", "--reasoning-effort=low");
    }

    @Test
    void autoFallsBackWhileSignedOutAndRecoversWithoutARestart() throws Exception {
        write("smoke", SIGNED_OUT);
        Worker worker = pick();
        worker.prepare();

        assertThat(triage(worker)).isEqualTo("rail.no-model");
        assertThat(worker.name()).isEqualTo("rules");
        assertThat(worker.warnings().get(0)).contains("not signed in", "copilot login");
        assertThat(read("runs")).isEqualTo("smoke");

        passesTheSmokeRun();
        clock.advance(Duration.ofMinutes(1));
        assertThat(triage(worker)).isEqualTo("fix.defect");
        assertThat(worker.name()).isEqualTo("copilot-cli");
        assertThat(worker.warnings()).isEmpty();
    }

    @Test
    void anExpiredLoginIsAnOutageEvenAfterAnUpdateAndARestart() throws Exception {
        Worker worker = pick();
        worker.prepare();
        write("smoke", SIGNED_OUT);
        write("task", SIGNED_OUT);

        assertThat(failureOf(worker).isUnavailable()).isTrue();
        assertThat(failureOf(worker).isUnavailable()).isTrue();

        write("version", "GitHub Copilot CLI 1.0.103.");
        Worker restarted = pick();
        assertThat(failureOf(restarted).isUnavailable()).isTrue();
        assertThat(restarted.name()).isEqualTo("copilot-cli");
    }

    @ParameterizedTest
    @ValueSource(strings = {"kind=auto", "kind=copilot-cli"})
    void aRateLimitDuringTheFirstSmokeRunIsAnOutage(String kind) throws Exception {
        write("smoke", error("rate_limit", 429));

        WorkerFailure failure = failureOf(pick(kind));

        assertThat(failure.kind()).isEqualTo(WorkerFailure.Kind.OUTAGE);
        assertThat(failure.output()).isEqualTo("The provider says no.");
    }

    @ParameterizedTest
    @CsvSource({
        "false, rate_limit, 429, true",
        "false, authentication, 401, true",
        "false, query, 400, true",
        "true, rate_limit, 429, true",
        "true, query, 503, true",
        "true, query, 400, false"
    })
    void aProvidersErrorIsAnOutageUnlessARunThatHadBegunMadeABadRequest(
            boolean begun, String type, int status, boolean unavailable) throws Exception {
        write("task", (begun ? says("Reading.") : "") + error(type, status));

        WorkerFailure failure = failureOf(pick());

        assertThat(failure.isUnavailable()).isEqualTo(unavailable);
        assertThat(failure.reason()).doesNotContain("says no");
    }

    @Test
    void anAnswerMayComeInSeveralMessagesOfWhichTheLastIsEmpty() throws Exception {
        write(
                "task",
                says("{\"decisions\": [{\"id\": 7, \"action\": \"FIX\", \"rule\": \"fix.de") + says("fect\"}]}")
                        + "answer ''");

        assertThat(triage(pick())).isEqualTo("fix.defect");
    }

    private static String says(String text) {
        return "answer '%s' | head -n 1; ".formatted(text);
    }

    private static String error(String type, int status) {
        return """
                echo '{"type": "session.error", "data": {"errorType": "%s", "statusCode": %d, "message": "The provider says no."}}'; exit 1""".formatted(type, status);
    }

    private WorkerFailure failureOf(Worker worker) {
        return catchThrowableOfType(Worker.TaskFailedException.class, () -> triage(worker))
                .details();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            version | copilot version: v1.34.0                          | does not answer --version
            smoke   | answer '{"word": "guess"}'                        | did not read a file
            smoke   | answer "{\\"word\\": \\"$(cat word.txt)\\"}"      | did not edit a file
            """)
    void whenCopilotIsRequiredAndFailsItsSmokeRunNothingIsDecided(String file, String content, String message)
            throws Exception {
        write(file, content);
        Worker worker = pick("kind=copilot-cli");

        assertThatThrownBy(() -> triage(worker))
                .isInstanceOf(file.equals("version") ? Worker.TaskFailedException.class : Problem.class)
                .hasMessageContaining(message);
        assertThat(worker.warnings().get(0)).contains(message);
        assertThat(read("runs")).doesNotContain("task");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            echo Welcome; DECIDES                                                         | not one JSON object
            echo '{"type": "a"} {"type": "b"}'; DECIDES                                   | not one JSON object
            DECIDES; printf '[1]'                                                         | not one JSON object
            echo '{"type": "abort"}'; DECIDES                                             | was aborted
            echo '{"type": "session.error", "data": {"errorType": "rate_limit"}}'; DECIDES | rate limit
            DECIDES; exit 3                                                               | exited with code 3
            DECIDES > "$here/all"; head -n 1 "$here/all"                                  | without a successful result
            DECIDES; echo '{"type": "result", "exitCode": 1}'                             | without a successful result
            DECIDES; echo '{"type": "assistant.turn_start"}'                              | gave no answer
            DECIDES; echo '{"type": "result", "exitCode": 0, "usage": {"codeChanges": {"filesModified": ["a"]}}}' | changed files
            rm "$transcript"; DECIDES                                                     | did not load the guard
            echo '{"type": "hook.end", "data": {"success": false}}' >> "$transcript"; DECIDES | failed or timed out
            echo '{"type": "tool.execution_complete", "data": {"success": true}}'; DECIDES | did not pass the guard
            answer 'All done.'                                                            | no JSON object
            answer '"FIX"}, {"id": 7, "action": "FIX"}]}'                                 | no list named `decisions`
            answer '{"decisions": [{"id": 7, "action": "MERGE"}]}'                        | `action` is not one of
            """)
    void anythingButACleanAnswerFailsTheRun(String script, String message) throws IOException {
        write("task", script.replace("DECIDES", DECIDES));

        assertThatThrownBy(() -> triage(pick()))
                .isInstanceOf(Worker.TaskFailedException.class)
                .hasMessageContaining(message);
        assertThat(read("runs").lines()).containsExactly("smoke", "task");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            copilot.max-turns=2 | for i in 1 2 3; do echo '{"type": "assistant.turn_start"}'; done | after 2 turns
            timeout=1s          | true                                                             | reviewloop.worker.timeout
            """)
    void theTurnLimitAndTheTimeoutAlsoEndChildProcesses(String limit, String script, String message)
            throws IOException {
        pick().prepare();
        write("task", "sleep 600 & echo $! >> \"$here/children\"; %s; wait".formatted(script));

        assertThatThrownBy(() -> triage(pick(limit))).hasMessageContaining(message);

        List<Long> children = read("children").lines().map(Long::valueOf).toList();
        LoopHandle.eventually(() -> assertThat(children)
                .isNotEmpty()
                .allSatisfy(child -> assertThat(ProcessHandle.of(child)
                                .flatMap(process -> process.info().command()))
                        .isEmpty()));
    }
}
