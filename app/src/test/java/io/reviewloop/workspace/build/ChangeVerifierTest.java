package io.reviewloop.workspace.build;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.workspace.Language;
import io.reviewloop.workspace.build.ChangeVerifier.Outcome;
import io.reviewloop.workspace.confinement.BuildPolicy;
import io.reviewloop.workspace.git.Worktree;
import io.reviewloop.workspace.repository.RepositoryConfigResult;
import io.reviewloop.workspace.repository.RepositoryFileParser;
import io.reviewloop.workspace.repository.RepositorySettings;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests which commands run for a change, and what their results allow ReviewLoop to claim. */
class ChangeVerifierTest extends BuildTestBase {
    private static final String MONOREPO = """
            on: pull_request
            jobs:
              web:
                runs-on: ubuntu-latest
                defaults: {run: {working-directory: web}}
                steps: [run: npm test]
              api:
                runs-on: ubuntu-latest
                steps: [{run: go test ./..., working-directory: api}]
            """;

    private static final String PACKAGE = "{\"scripts\": {\"test\": \"node --test\"}}";

    /**
     * {@code head} and {@code fix} are shell scripts. The first turns the base into the head commit, and the second
     * applies the fix to that.
     */
    private Outcome verify(BuildVerifier verifier, RepositorySettings rules, String head, String fix)
            throws IOException {
        CommitId commit = fixture.commit(fixture.head, head);
        return verifier.forChangesTo(
                        new BuildVerifier.Source(fixture.mirror, BuildFixture.ownBranch(), fixture.head, commit, rules),
                        (subject, at, result) -> {})
                .verify(fixture.treeAfter(commit, fix));
    }

    private Outcome verify(String file, String head, String fix) throws IOException {
        RepositorySettings rules = RepositoryFileParser.parse(RepositoryFileParser.PATHS.get(0), file.getBytes(UTF_8));
        return verify(fixture.verifier(BuildFixture.policy(BuildPolicy.Mode.HOST)), rules, head, fix);
    }

    private static String describe(Outcome outcome) {
        if (outcome instanceof Outcome.Acceptable acceptable) {
            Verification verification = acceptable.verification();
            return "%s %s %s%s"
                    .formatted(
                            verification.result(),
                            verification.passed(),
                            verification.gaps().stream()
                                    .map(Verification.Gap::details)
                                    .toList(),
                            acceptable.stillFailing() == null ? "" : " retry");
        }
        return "FAILED " + ((Outcome.Failed) outcome).command();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            verify: []                                                     | touch a.go          | NO_COMMANDS [] []
            verify: [{run: test -e x, working-directory: web}]             | touch web/x         | VERIFIED [test -e x (in web)] []
            verify: [{run: test -e x, working-directory: web}]             | touch web/y x       | INCONCLUSIVE [] [[test -e x (in web)], [x]] retry
            verify: [{run: 'false', working-directory: web}]               | touch a.go          | INCOMPLETE [] [[a.go]]
            verify: [{run: 'false', working-directory: web}]               | touch README.md     | NO_CODE [] []
            verify: [{run: ls, working-directory: web, paths: '*.proto'}]  | touch a.proto a.md  | VERIFIED [ls (in web)] []
            verify: [no-such-tool, 'true']                                 | touch a.go          | INCOMPLETE [true] [[no-such-tool]]
            verify: [no-such-tool, 'false']                                | touch a.go          | INCONCLUSIVE [] [[false], [no-such-tool]] retry
            verify: echo no registry; false                                | touch a.go          | INCONCLUSIVE [] [[echo no registry; false]]
            verify: [no-such-tool, test ! -e a.go]                         | touch a.go          | FAILED test ! -e a.go
            verify: ['false', test ! -e a.go]                              | touch a.go          | FAILED test ! -e a.go
            verify: sh web/run.sh                                          | echo ecko > web/run.sh | FAILED sh web/run.sh
            verify: test ! -e lib && mkdir lib && test ! -e .venv && mkdir .venv && test ! -e x | touch x | FAILED test ! -e lib && mkdir lib && test ! -e .venv && mkdir .venv && test ! -e x
            {format: mkdir lib .venv, verify: mkdir lib .venv}             | touch a.go          | VERIFIED [mkdir lib .venv] []
            {format: test ! -e a.go, verify: []}                           | touch a.go          | FAILED test ! -e a.go
            {format: 'false', verify: 'true'}                              | touch a.go          | VERIFIED [true] []
            {format: 'echo ok > "$1"', verify: 'grep ok ./-*'}             | touch "./-it's"     | VERIFIED [grep ok ./-*] []
            """)
    void aChangeIsJudgedByTheCommandsThatCoverIt(String file, String fix, String expected) throws IOException {
        assertThat(describe(verify(file, "mkdir web; echo true > web/run.sh; echo lib/ > .gitignore", fix)))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            touch other | VERIFIED [] []
            touch skip  | FAILED sh test.sh
            touch fail  | FAILED sh test.sh
            """)
    void junitReportsAreComparedTestByTest(String fix, String expected) throws IOException {
        String tests = """
                mkdir out; body=; [ ! -e skip ] || body='<skipped/>'; [ ! -e fail ] || body='<failure message="no"/>'
                echo "<testsuite><testcase classname='A' name='old'><failure message='always'/></testcase>
                <testcase classname='A' name='fare'>$body</testcase></testsuite>" > out/report.xml; exit 1
                """;
        Outcome outcome = verify("verify: sh test.sh", "cat > test.sh <<'END'\n" + tests + "END", fix);

        // The failing test is not on the base branch, so it belongs to the pull request and the fixer gets a retry.
        assertThat(describe(outcome)).isEqualTo(expected.startsWith("VERIFIED") ? expected + " retry" : expected);
    }

    /** Shell scripts replace npm and go, and fail if a file in their folder has a syntax error. */
    @ParameterizedTest
    @CsvSource({"false, web/index.js, npm", "false, api/main.go, go", "true, api/main.go, go"})
    void inAMonorepoASyntaxErrorIsCaughtByItsOwnProjectsTests(boolean rootPackage, String file, String tool)
            throws IOException {
        Path tools = fixture.folder.resolve("tools");
        fixture.writeScript(tools.resolve("npm"), "[ $1 != test ] || ! grep -r --include='*.js' 'syntax error' .");
        fixture.writeScript(tools.resolve("go"), "! grep -r --include='*.go' 'syntax error' .");
        fixture.putOnPath(tools);
        String head = "mkdir -p web api .github/workflows; touch web/index.js api/main.go api/go.mod; "
                + "echo '%s' > web/package.json; echo '%s' > .github/workflows/ci.yml; %s"
                        .formatted(PACKAGE, MONOREPO, rootPackage ? "cp web/package.json ." : "");
        RepositorySettings rules = RepositoryConfigResult.read(fixture.mirror, fixture.commit(fixture.head, head), true)
                .rules();

        assertThat(describe(verify(
                        fixture.bubblewrapVerifier(BuildFixture.CONFINED), rules, head, "echo syntax error > " + file)))
                .startsWith("FAILED " + tool + " test");
    }

    @Test
    void workflowStepsGetTheirFolderTheirVariablesAndWhatEarlierStepsPassOn() throws IOException {
        List<ShellCommand> steps = List.of(
                step(ShellCommand.Role.SETUP, Map.of(), """
                        mkdir "$RUNNER_TEMP/bin"; printf '#!/bin/sh\\necho "$@"' > "$RUNNER_TEMP/bin/say"
                        chmod +x "$RUNNER_TEMP/bin/say"; echo "$RUNNER_TEMP/bin" >> "$GITHUB_PATH"
                        printf 'ONE=a=b\\nTWO<<END\\nc\\nd\\nEND\\n' >> "$GITHUB_ENV"
                        """),
                step(
                        ShellCommand.Role.TEST,
                        Map.of("TEXT", "it's $(id) in $GITHUB_WORKSPACE/x"),
                        "say \"$CI $ONE $TEXT $PWD\" $TWO"));

        Outcome outcome = verify(
                fixture.verifier(BuildFixture.policy(BuildPolicy.Mode.HOST)),
                RepositorySettings.DEFAULTS.with(new BuildCommands(steps, null)),
                "mkdir web; touch web/a",
                "touch web/b");

        assertThat(((Outcome.Acceptable) outcome).log()).endsWith("\ntrue a=b it's $(id) in ./x ./web c d");
    }

    @ParameterizedTest
    @CsvSource({"a.js, VERIFIED", "a.json, VERIFIED", "a.go, INCOMPLETE", "a.sql, INCOMPLETE", "report, INCOMPLETE"})
    void theTestsOfOneLanguageVerifyItsFilesAndDataButNoOtherCode(String file, String result) throws IOException {
        var test = new ShellCommand(
                "true",
                "package.json",
                ShellCommand.Role.TEST,
                "",
                CommandCoverage.ofFolder("", List.of(Language.JAVASCRIPT)),
                Map.of(),
                ShellCommand.Interpreter.SH);

        assertThat(describe(verify(
                        fixture.verifier(BuildFixture.policy(BuildPolicy.Mode.HOST)),
                        RepositorySettings.DEFAULTS.with(new BuildCommands(List.of(test), null)),
                        "touch b",
                        "touch " + file)))
                .startsWith(result);
    }

    @Test
    void aChangeThatMakesTheBuildHangFails() throws IOException {
        RepositorySettings rules = RepositoryFileParser.parse(
                RepositoryFileParser.PATHS.get(0), "verify: if test -e hang; then sleep 600; fi".getBytes(UTF_8));
        BuildVerifier verifier = fixture.verifier(BuildFixture.policy("mode=host", "timeout=2s"));

        assertThat(verify(verifier, rules, "touch a.go", "touch hang"))
                .isInstanceOf(Outcome.Failed.class)
                .asString()
                .contains("Stopped after 2 seconds, the time limit of a build.");
    }

    @Test
    void aCommandThatTwoEditsBrokeTogetherRunsForEachOfThem() throws IOException {
        RepositorySettings rules = RepositoryFileParser.parse(
                RepositoryFileParser.PATHS.get(0),
                "verify: [{run: 'true', paths: lib}, {run: test ! -e lib, paths: app}]".getBytes(UTF_8));
        ChangeVerifier verifier = fixture.verifier(BuildFixture.policy(BuildPolicy.Mode.HOST))
                .forChangesTo(fixture.source(BuildFixture.ownBranch(), rules), (subject, at, result) -> {});

        assertThat(verifier.verify(fixture.treeAfter(fixture.head, "touch lib app")))
                .isInstanceOf(Outcome.Failed.class);
        assertThat(verifier.verify(fixture.treeAfter(fixture.head, "touch lib")))
                .isInstanceOf(Outcome.Failed.class);
    }

    private static ShellCommand step(ShellCommand.Role role, Map<String, String> env, String text) {
        return new ShellCommand(
                text, "a workflow", role, "web", CommandCoverage.EVERYTHING, env, ShellCommand.Interpreter.SH);
    }

    @Test
    void aWorkersRetryFindsNothingOfItsFirstTry() throws IOException {
        CommitId commit = fixture.commit(fixture.head, "echo dist/ > .gitignore");
        try (Worktree worktree = fixture.mirror.checkOut(commit)) {
            fixture.write(worktree.folder().resolve("dist/old.js"), "old");
            fixture.write(worktree.folder().resolve("a.txt"), "b\n");

            worktree.restore(commit);

            assertThat(worktree.folder().resolve("dist")).doesNotExist();
            assertThat(worktree.folder().resolve("a.txt")).hasContent("a");
        }
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            sh: 1: go: not found                             | go
            sh: line 3: pnpm: command not found              | pnpm
            /usr/bin/env: ‘ruby’: No such file or directory  | ruby
            make[1]: dotnet: No such file or directory       | dotnet
            error: no such command: `nextest`                | cargo-nextest
            Fatal error compiling: error: release version 21 not supported | JDK 21
            sh: 1: ./scripts/test.sh: not found              |
            AssertionError: user: not found in table         |
            Error: ticket: not found                         |
            """)
    void aMissingToolIsNamed(String output, String tool) {
        assertThat(MissingToolDetector.findIn(output + "\nExit code 127.")).isEqualTo(Optional.ofNullable(tool));
    }
}
