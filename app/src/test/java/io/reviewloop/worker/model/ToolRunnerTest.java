package io.reviewloop.worker.model;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.guard.Quarantine;
import io.reviewloop.guard.ToolCall;
import io.reviewloop.guard.ToolCallGuard;
import io.reviewloop.guard.ToolCaller;
import io.reviewloop.guard.policy.GuardPolicyParser;
import io.reviewloop.guard.policy.GuardRules;
import io.reviewloop.platform.Problem;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

class ToolRunnerTest {
    @TempDir
    Path folder;

    private Path worktree;
    private ToolRunner tools;
    private final List<ToolCall> guardedCalls = new ArrayList<>();

    @BeforeEach
    void createWorktree() throws IOException {
        worktree = folder.resolve("worktree");
        write("../outside/secret.txt", "hidden\n");
        write(".git", "gitdir: hidden\n");
        write("vendor/.git/config", "hidden\n");
        write(".env", "PORT=hidden\n");
        write("keys/.netrc", "hidden\n");
        write("a.txt", "one\ntwo\nthree\n");
        write("src/main/Fare.java", "class Fare {}\n");
        write("pages/[id].tsx", "export {}\n");
        write("logo.png", "two\0");
        link("out", "../outside");
        link("out.txt", "../outside/secret.txt");
        link("broken", "../outside/new.txt");
        link("loop", "loop");
        link("git-link", "vendor/.git");
        link("env-link", ".env");
        link("alias.txt", "a.txt");
        link("code", "src/main");
        ToolCallGuard guard = ToolCallGuard.standalone(GuardPolicyParser.BUILT_IN, Clock.systemUTC());
        tools = runner(ModelTool.FILE_TOOLS, (caller, call) -> {
            guardedCalls.add(call);
            return guard.check(caller, call);
        });
    }

    private ToolRunner runner(List<ModelTool> offered, ToolCallGuard guard) {
        return new ToolRunner(
                offered,
                null,
                new ToolRunner.Guard(guard, GuardPolicyParser.BUILT_IN, folder.resolve("home")),
                new ToolCaller("model", worktree.toString(), null, null));
    }

    private void write(String path, String text) throws IOException {
        Path file = worktree.resolve(path).normalize();
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }

    private void link(String path, String target) throws IOException {
        Files.createSymbolicLink(worktree.resolve(path), Path.of(target));
    }

    private ToolRunner.Result call(String tool, Map<String, ?> arguments) {
        return tools.run(tool, JsonMapper.shared().writeValueAsString(arguments));
    }

    private ToolRunner.Result edit(String path, String passage, String replacement) {
        return call("edit", Map.of("path", path, "old_str", passage, "new_str", replacement));
    }

    /** Returns every entry inside and outside the worktree, with the content of each file. */
    private Map<Path, String> everything() throws IOException {
        Map<Path, String> entries = new HashMap<>();
        try (Stream<Path> paths = Files.walk(folder)) {
            for (Path path : paths.toList()) {
                entries.put(path, Files.isRegularFile(path) ? Files.readString(path, ISO_8859_1) : "");
            }
        }
        return entries;
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "../outside/secret.txt",
                "src/../../outside/secret.txt",
                "code/../../env-link",
                "FOLDER/outside/secret.txt",
                "~/notes.txt",
                "out/secret.txt",
                "out/new/file.txt",
                "broken/file.txt",
                "loop/file.txt",
                ".git",
                "./.git",
                ".GIT/config",
                ".git./config",
                "vendor/.git/config",
                "src/.git/config",
                "git-link/config",
                "git-link/hooks/new",
                "a\n.txt",
                "a\0.txt"
            })
    void noToolUsesAPathOutsideTheWorktreeOrInGit(String template) throws IOException {
        String path = template.replace("FOLDER", folder.toString());
        Map<Path, String> before = everything();

        assertThat(List.of(
                        call("view", Map.of("path", path)),
                        call("glob", Map.of("path", path)),
                        call("grep", Map.of("path", path, "pattern", ".")),
                        edit(path, "hidden", "changed"),
                        call("create", Map.of("path", path, "file_text", "new")),
                        call("move_file", Map.of("source", path, "destination", "moved.txt")),
                        call("move_file", Map.of("source", "a.txt", "destination", path)),
                        call("delete_file", Map.of("path", path))))
                .allSatisfy(result -> {
                    assertThat(result.isError()).as(result.text()).isTrue();
                    assertThat(result.text()).doesNotContain("hidden", folder.toString());
                });
        assertThat(everything()).isEqualTo(before);
        assertThat(tools.denials()).as("holds that no grant could satisfy").isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"out.txt", "out", "broken", "loop", "git-link"})
    void aLinkThatLeadsNowhereAllowedCanOnlyBeDeleted(String link) throws IOException {
        Map<Path, String> expected = everything();
        expected.remove(worktree.resolve(link));

        assertThat(List.of(
                        call("view", Map.of("path", link)),
                        call("grep", Map.of("path", link, "pattern", ".")),
                        edit(link, "hidden", "changed"),
                        call("create", Map.of("path", link, "file_text", "new")),
                        call("move_file", Map.of("source", link, "destination", "moved"))))
                .allMatch(ToolRunner.Result::isError);
        assertThat(call("delete_file", Map.of("path", link)).isError()).isFalse();
        assertThat(everything()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            view | {"path": "a.txt"}                                  | 1\\tone\\n2\\ttwo\\n3\\tthree\\n
            view | {"path": "./alias.txt", "start_line": "3"}         | 3\\tthree\\n
            view | {"path": "a.txt", "start_line": null, "end_line": 1} | 1\\tone\\n
            view | {"path": "a.txt", "start_line": 9}                 | (There is nothing in this range. The file has 3 lines.)
            view | {"path": "code/Fare.java", "end_line": -1}         | 1\\tclass Fare {}\\n
            glob | {"pattern": "*.{java,png}"}                        | logo.png\\nsrc/main/Fare.java\\n
            glob | {"pattern": "**/a*.txt", "path": ""}               | a.txt\\nalias.txt (a link)\\n
            glob | {"pattern": "pages/[id].tsx"}                      | pages/[id].tsx\\n
            glob | {"pattern": "main/*", "path": "src"}               | src/main/Fare.java\\n
            glob | {"pattern": "src/*.java"}                          | (No file matches.)
            glob | {"path": "vendor"}                                 | (No file matches.)
            grep | {"pattern": "^t"}                                  | a.txt:2:two\\na.txt:3:three\\n
            grep | {"pattern": "(?i)FARE", "glob": "*.java"}          | src/main/Fare.java:1:class Fare {}\\n
            """)
    void reads(String tool, String arguments, String expected) {
        assertThat(tools.run(tool, arguments)).isEqualTo(new ToolRunner.Result(expected.translateEscapes(), false));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            bash        | {"command": "ls"}                                        | There is no such tool
            verify      | {}                                                       | There is no such tool
            view        | {"path": "a.txt"                                         | not valid JSON
            view        | []                                                       | path must be a string
            view        | {"path": ["a.txt"]}                                      | path must be a string
            view        | {"path": "a.txt", "start_line": 99999999999}             | start_line must be a whole number
            view        | {"path": "missing.txt"}                                  | There is no regular file missing.txt
            view        | {"path": "src"}                                          | This is a folder
            view        | {"path": "logo.png"}                                     | is a binary file
            glob        | {"path": "missing"}                                      | There is no file or folder
            glob        | {"pattern": "{a"}                                        | not valid
            grep        | {"pattern": "("}                                         | not valid
            edit        | {"path": "logo.png", "old_str": "two", "new_str": ""}    | is a binary file
            edit        | {"path": "a.txt", "old_str": "four", "new_str": ""}      | is not in the file
            edit        | {"path": "a.txt", "old_str": "t", "new_str": ""}         | more than once
            edit        | {"path": "a.txt", "old_str": "", "new_str": "x"}         | is empty
            edit        | {"path": "a.txt", "old_str": "two"}                      | new_str must be a string
            create      | {"path": "a.txt", "file_text": ""}                       | exists already
            create      | {"path": "", "file_text": ""}                            | exists already
            create      | {"path": "a.txt/b.txt", "file_text": ""}                 | The file system refused
            move_file   | {"source": "a.txt", "destination": "logo.png"}           | exists already
            move_file   | {"source": "keys", "destination": "other"}               | This is a folder
            move_file   | {"source": "alias.txt", "destination": "src/alias.txt"}  | no regular file
            delete_file | {"path": "src"}                                          | This is a folder
            delete_file | {"path": "."}                                            | This is a folder
            """)
    void aBadCallChangesNothingAndSaysWhy(String tool, String arguments, String reason) throws IOException {
        Map<Path, String> before = everything();

        ToolRunner.Result result = tools.run(tool, arguments);

        assertThat(result.isError()).isTrue();
        assertThat(result.text()).contains(reason);
        assertThat(everything()).isEqualTo(before);
    }

    static Stream<Arguments> edits() {
        return Stream.of(
                Arguments.of("a\nb\nc", "b", "x\ny", "a\nx\ny\nc"),
                Arguments.of("a\r\nb\r\nc\r\n", "a\nb\n", "x\ny\nz\n", "x\r\ny\r\nz\r\nc\r\n"),
                Arguments.of("a\r\nb", "b", "b\nc", "a\r\nb\r\nc"),
                Arguments.of("a\r\nb\r\n", "\nb", "\r\nc", "a\r\nc\r\n"),
                Arguments.of("a\r\nb\nc\r\n", "b", "x\ny", "a\r\nx\ny\nc\r\n"),
                Arguments.of("\uFEFFa\n", "a", "$1 \\ é", "\uFEFF$1 \\ é\n"),
                Arguments.of("", "", "a\n", "a\n"));
    }

    @ParameterizedTest
    @MethodSource("edits")
    void anEditKeepsEveryOtherByte(String before, String passage, String replacement, String after) throws IOException {
        write("file", before);

        assertThat(edit("file", passage, replacement).isError()).isFalse();
        assertThat(Files.readString(worktree.resolve("file"))).isEqualTo(after);
    }

    @Test
    void linesAreNumberedAsGitNumbersThem() throws IOException {
        write("file", "\uFEFFa\r\nb\rc\n");

        assertThat(call("view", Map.of("path", "file")).text()).isEqualTo("1\ta\n2\tb\rc\n");
    }

    @Test
    void filesAreCreatedMovedAndDeletedAndAScriptStaysExecutable() {
        assertThat(worktree.resolve("a.txt").toFile().setExecutable(true)).isTrue();

        edit("alias.txt", "one", "1");
        call("move_file", Map.of("source", "a.txt", "destination", "bin/a.sh"));
        call("create", Map.of("path", "code/new/B.java", "file_text", "class B {}"));
        call("delete_file", Map.of("path", "logo.png"));

        assertThat(worktree.resolve("bin/a.sh")).isExecutable().content().startsWith("1\n");
        assertThat(worktree.resolve("src/main/new/B.java")).hasContent("class B {}");
        assertThat(worktree.resolve("logo.png")).doesNotExist();
        assertThat(guardedCalls)
                .extracting(ToolCall::tool)
                .containsExactly("edit", "move_file", "create", "delete_file");
        assertThat(guardedCalls.toString()).doesNotContain("class B");
    }

    @Test
    void aFileThatIsNotUtf8CanBeReadButNotEdited() throws IOException {
        Files.writeString(worktree.resolve("old.txt"), "café au lait", ISO_8859_1);

        assertThat(call("view", Map.of("path", "old.txt")).text()).contains("au lait");
        assertThat(edit("old.txt", "lait", "thé").text()).contains("not UTF-8");
    }

    @Test
    void largeFilesAndLongOutputAreCapped() throws IOException {
        write("huge.txt", "x".repeat(WorktreeFiles.MAX_FILE_BYTES + 1));
        write("long.txt", "x".repeat(100_000) + "\n" + "xxxxxxxxx\n".repeat(10_000));
        int limit = FileReadTools.MAX_OUTPUT_LENGTH + 100;

        assertThat(call("view", Map.of("path", "huge.txt")).text()).contains("larger than 4 MiB");
        assertThat(edit("huge.txt", "x", "y").text()).contains("larger than 4 MiB");
        assertThat(call("view", Map.of("path", "long.txt")).text())
                .hasSizeLessThan(limit)
                .contains("x…\n2\t", "has 10001 lines. Go on with start_line");
        assertThat(call("grep", Map.of("pattern", "xxx")).text())
                .hasSizeLessThan(limit)
                .contains("More lines match")
                .doesNotContain("huge.txt");
    }

    @Test
    void aPatternThatWouldNeverFinishIsStopped() throws ToolException {
        SearchPattern pattern = SearchPattern.ofRegex("(.*a){30}b", Duration.ofMillis(20));

        assertThatThrownBy(() -> pattern.isFoundIn("a".repeat(200))).hasMessageContaining("too slow");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            view        | {"path": "keys/.netrc"}                                  | DENIED
            view        | {"path": "~/.ssh/id_rsa"}                                | DENIED
            view        | {"path": "env-link"}                                     | HELD
            grep        | {"path": ".env", "pattern": "."}                         | HELD
            edit        | {"path": "env-link", "old_str": "PORT", "new_str": "A"}  | HELD
            create      | {"path": "code/id_rsa", "file_text": ""}                 | DENIED
            move_file   | {"source": ".env", "destination": "plain.txt"}           | HELD
            move_file   | {"source": "a.txt", "destination": "a.pem"}              | HELD
            delete_file | {"path": "keys/.netrc"}                                  | DENIED
            """)
    void theGuardDeniesOrHolds(String tool, String arguments, GuardDenial.State state) throws IOException {
        Map<Path, String> before = everything();

        ToolRunner.Result result = tools.run(tool, arguments);

        assertThat(tools.denials()).extracting(GuardDenial::state).containsExactly(state);
        assertThat(result)
                .isEqualTo(new ToolRunner.Result(tools.denials().get(0).message(), true));
        assertThat(everything()).isEqualTo(before);
    }

    @Test
    void aSearchLeavesOutGuardedFilesUnlessOneIsNamedAndGranted() {
        assertThat(call("grep", Map.of("pattern", "hidden")).text()).startsWith("(No line matches.");
        assertThat(tools.denials()).isEmpty();

        tools = runner(ModelTool.READ_ONLY, (caller, call) -> Optional.empty());
        assertThat(call("grep", Map.of("pattern", "hidden", "path", ".env")).text())
                .isEqualTo(".env:1:PORT=hidden\n");
    }

    @Test
    void aJudgeCannotEdit() {
        tools = runner(ModelTool.READ_ONLY, (caller, call) -> Optional.empty());

        assertThat(edit("a.txt", "one", "1").text())
                .isEqualTo("There is no such tool. The tools are [glob, grep, view].");
    }

    @Test
    void aQuarantineAllowsReadingAndEndsTheTaskAtTheFirstEdit() {
        var quarantine = new Quarantine(Quarantine.Kind.WORKER, "model", "Too many denials.", Instant.EPOCH);
        tools = runner(
                ModelTool.FILE_TOOLS,
                (caller, call) -> GuardRules.decide(GuardPolicyParser.BUILT_IN, call, quarantine)
                        .map(objection -> objection.toDenial(caller, call, null, UUID.randomUUID(), Instant.EPOCH)));

        assertThat(List.of(
                        call("glob", Map.of()),
                        call("grep", Map.of("pattern", "one")),
                        call("view", Map.of("path", "a.txt"))))
                .noneMatch(ToolRunner.Result::isError);
        assertThatThrownBy(() -> call("delete_file", Map.of("path", "a.txt")))
                .isInstanceOf(Problem.class)
                .hasMessageContaining("in quarantine");
        assertThat(worktree.resolve("a.txt")).exists();
    }
}
