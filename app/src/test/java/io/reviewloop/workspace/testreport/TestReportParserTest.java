package io.reviewloop.workspace.testreport;

import static io.reviewloop.workspace.testreport.TestComparison.NO_NEW_FAILURES;
import static io.reviewloop.workspace.testreport.TestComparison.REGRESSED;
import static io.reviewloop.workspace.testreport.TestComparison.UNCLEAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.io.ClassPathResource;

/** Each sample is a test runner's real output for a small project in which the test "rounds" fails. */
class TestReportParserTest {
    @ParameterizedTest
    @CsvSource({
        "node-tap, 1 == 2",
        "node-spec, 1 == 2",
        "node-junit, 1 == 2",
        "tape, actual:   1",
        "mocha, wrong total",
        "jest, wrong total",
        "vitest, wrong total",
        "pytest, wrong total",
        "pytest-q, wrong total",
        "pytest-v, wrong total",
        "unittest, wrong total",
        "unittest-v, wrong total",
        "go-v, wrong total",
        "go-json, wrong total",
        "cargo-all, wrong total",
        "prove, got:",
        "surefire, wrong total",
        "pytest-junit, wrong total"
    })
    void comparesFailuresByNameAndMessage(String sample, String message) throws IOException {
        String output = sample(sample);
        TestResults before = read("test", output);

        assertThat(before.failed()).isEqualTo(1);
        assertThat(before.failedTests()).singleElement().asString().containsIgnoringCase("rounds");
        assertThat(read("test", output).comparedWith(before)).isEqualTo(NO_NEW_FAILURES);
        assertThat(read("test", output.replace(message, message + " typo")).comparedWith(before))
                .isEqualTo(UNCLEAR);
        assertThat(read("test", output.replace("ounds", "ests")).comparedWith(before))
                .isEqualTo(REGRESSED);
    }

    @ParameterizedTest
    @CsvSource({
        "node-tap, node-tap-import, REGRESSED",
        "node-spec, node-spec-import, REGRESSED",
        "jest, jest-import, REGRESSED",
        "vitest, vitest-import, REGRESSED",
        "node-tap-import, node-tap-import, UNCLEAR",
        "jest-import, jest-import, UNCLEAR",
        "vitest-import, vitest-import, UNCLEAR",
        "pytest-x, pytest-x, UNCLEAR",
        "cargo, cargo, UNCLEAR",
        "pytest, pytest-x, REGRESSED",
        "pytest, pytest-import, REGRESSED",
        "pytest-import, pytest-import, UNCLEAR",
        "unittest, unittest-import, REGRESSED",
        "unittest-import, unittest-import, UNCLEAR",
        "go, go, UNCLEAR",
        "go, go-panic, REGRESSED",
        "go-panic, go-panic, UNCLEAR",
        "go-panic, go-compile, REGRESSED"
    })
    void neverTrustsAnIncompleteRun(String before, String after, TestComparison expected) throws IOException {
        assertThat(read("test", sample(after)).comparedWith(read("test", sample(before))))
                .isEqualTo(expected);
    }

    private static final Map<String, String> FILES = Map.of(
            "package.json", """
            {"scripts": {"test": "eslint . && node --test", "then-lint": "node --test && eslint .",
              "two": "node --test a && tape b", "hooked": "node --test", "posthooked": "node --check cli.js",
              "outer": "npm run hooked", "again": "npm run again"}}""",
            "web/package.json", "{\"scripts\": {\"test\": \"../one.sh\"}}",
            "one.sh", "#!/bin/sh\n# It's simple; one step.\nset -eu\nexec node --test \"$@\"\n",
            "two.sh", "set -e\nnode --test a\nnode it/b.js",
            "loop.sh", "for d in a b; do node --test $d; done",
            "run.py", "import os",
            "Makefile", """
            NODE ?= node
            test: main.js
            \t@$(NODE) --test
            lint:
            \teslint .
            all: test lint
            late: lint test
            each: $(FOLDERS)
            """);

    private static String expand(String command) {
        return ScriptCallExpander.expand(command, "", path -> Optional.ofNullable(FILES.get(path)));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cd web && npm ci && npm test |                             | NO_NEW_FAILURES
            npm --prefix web test        |                             | NO_NEW_FAILURES
            pytest && npm test           |                             | NO_NEW_FAILURES
            CI=1 npm test                |                             | NO_NEW_FAILURES
            ./one.sh                     |                             | NO_NEW_FAILURES
            bash -c "sh one.sh"          |                             | NO_NEW_FAILURES
            make test                    | make: *** [test] Error 1    | NO_NEW_FAILURES
            node build.js && ./one.sh    |                             | NO_NEW_FAILURES
            make late                    |                             | NO_NEW_FAILURES
            npm run then-lint            |                             | UNCLEAR
            yarn two                     |                             | UNCLEAR
            npm run hooked               |                             | UNCLEAR
            npm run outer                |                             | UNCLEAR
            npm run again                |                             | UNCLEAR
            npm test --workspaces        |                             | UNCLEAR
            npm test -- --bail           |                             | UNCLEAR
            ./two.sh                     |                             | UNCLEAR
            ./loop.sh                    |                             | UNCLEAR
            ./missing.sh                 |                             | UNCLEAR
            python run.py                |                             | UNCLEAR
            tox                          |                             | UNCLEAR
            make all                     |                             | UNCLEAR
            make test lint               |                             | UNCLEAR
            make each                    |                             | UNCLEAR
            npm test; npm run lint       |                             | UNCLEAR
            npm test && pytest           |                             | UNCLEAR
            mvn test                     | [INFO] web ........ SKIPPED | UNCLEAR
            ./gradlew --continue check   |                             | NO_NEW_FAILURES
            ./gradlew --continue check   | Execution failed for task x | UNCLEAR
            npm test                     | Bail out!                   | UNCLEAR
            """)
    void noticesStepsThatNeverRan(String command, String line, TestComparison expected) throws IOException {
        TestResults results = read(expand(command), line + "\n" + sample("node-tap"));

        assertThat(results.comparedWith(results)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '§', textBlock = """
            node --test | tee log   § NO_NEW_FAILURES
            node --test; rm -rf tmp § NO_NEW_FAILURES
            ./missing.sh            § NO_NEW_FAILURES
            ./two.sh | tee log      § UNCLEAR
            npm test                §
            """)
    void readsFailuresThatTheExitCodeMayHide(String command, TestComparison expected) throws IOException {
        String output = sample("node-tap");

        assertThat(TestReportParser.readHiddenFailure(expand(command), output, List.of())
                        .filter(results -> TestReportParser.mayHideFailure(expand(command), output))
                        .map(results -> results.comparedWith(results)))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @Test
    void aFailingRunInsideAPassingTestIsNoFailure() throws IOException {
        String pytest = "== test session starts ==\n" + sample("pytest") + "\n== 1 passed in 0.1s ==";
        String go =
                "=== RUN   TestOuter\n--- FAIL: TestInner (0.00s)\n--- PASS: TestOuter (0.00s)\nPASS\nok  \tx\t0.1s";

        assertThat(TestReportParser.readHiddenFailure("./run", pytest + "\n" + go, List.of()))
                .isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "SUBFAILED(i=2) t.py::T::test_s - AssertionError"})
    void readsPytestsSubtestsWithOrWithoutItsListOfFailures(String list) {
        String output = "t.py .,u [100%]\n___ T.test_s (i=2) ___\nE   AssertionError: 2 != 1\n" + list
                + "\n== 1 failed, 1 passed in 0.1s ==";
        TestResults before = read("pytest", output);

        assertThat(read("pytest", output).comparedWith(before)).isEqualTo(NO_NEW_FAILURES);
        assertThat(read("pytest", output.replace("2 != 1", "3 != 1")).comparedWith(before))
                .isEqualTo(UNCLEAR);
        assertThat(read("pytest", output.replace("i=2", "i=1")).comparedWith(before))
                .isEqualTo(REGRESSED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            at 2026-12-29T14:50:01.123Z               | at 2026-12-30T01:02:03.4Z
            at 2026-12-29 14:50:01.1 +0000 m=+0.01    | at 2026-12-30 01:02:03.45 +0000 m=+0.2
            Tue Dec 29 2026 14:50:01 GMT              | Wed Dec 30 2026 01:02:03 GMT
            datetime.datetime(2026, 12, 29, 1, 5) < x | datetime.datetime(2026, 12, 29, 1, 6, 7) < x
            expired at 1798555801123                  | expired at 1798555809456
            """)
    void datesAndTimesInAMessageDoNotCount(String before, String after) {
        assertThat(TestOutputLines.normalizeMessage(after)).isEqualTo(TestOutputLines.normalizeMessage(before));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '§', textBlock = """
            cargo test -- --nocapture |                             | cargo test --no-fail-fast -- --nocapture
            cd a && ./gradlew check   |                             | cd a && ./gradlew --continue check
            jest --bail               |                             | jest
            go test -failfast ./...   | --- FAIL: TestA             | go test -v ./...
            make test                 | --- FAIL: TestA             | export GOFLAGS="${GOFLAGS-} -v";make test
            pytest -xq a              | !! stopping after 1 failure | export PYTEST_ADDOPTS="${PYTEST_ADDOPTS-} --maxfail=0";pytest -q a
            mvn verify                | [ERROR] Failed to execute goal surefire | export MAVEN_OPTS="${MAVEN_OPTS-} -Dmaven.test.failure.ignore=true";mvn verify
            mvn deploy                | [ERROR] Failed to execute goal surefire |
            pytest a && pytest b      |                             |
            """)
    void aFailFastCommandIsRewrittenToRunAllTests(String command, String output, String expected) {
        assertThat(FailFastDisabler.rewrite(command, String.valueOf(output)).map(text -> text.replace('\n', ';')))
                .isEqualTo(Optional.ofNullable(expected));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ok 1 a;ok 2 a;not ok 3 b;ok 4 c;1..4            | NO_NEW_FAILURES
            ok 1 a;not ok 2 a;not ok 3 b;ok 4 c;1..4        | REGRESSED
            ok 1 a;ok 2 a # SKIP;not ok 3 b;ok 4 c;1..4     | REGRESSED
            ok 1 a;not ok 2 b;ok 3 c;1..3                   | REGRESSED
            ok 1 a;ok 2 a;ok 3 b;ok 4 c;1..4                | UNCLEAR
            1..5;ok 1 a;ok 2 a;not ok 3 b;ok 4 c            | UNCLEAR
            """)
    void aRepairedTestDoesNotHideARegression(String after, TestComparison expected) {
        TestResults before = read("test", "ok 1 a\nok 2 a\nnot ok 3 b\nnot ok 4 c\n1..4");

        assertThat(read("test", after.replace(';', '\n')).comparedWith(before)).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "mvn test, [INFO] BUILD FAILURE, NO_NEW_FAILURES",
        "mvn verify, [INFO] BUILD FAILURE, UNCLEAR",
        "mvn test spotless:check, [INFO] BUILD FAILURE, UNCLEAR",
        "mvn -q test, '', UNCLEAR"
    })
    void trustsMavenOnlyWhenTheTestsCameLast(String command, String line, TestComparison expected) throws IOException {
        String output =
                line + "\n[ERROR] Failed to execute goal org.apache.maven.plugins:maven-surefire-plugin:3.6.1:test";
        TestResults results = TestReportParser.read(command, output, List.of(sample("surefire")))
                .orElseThrow();

        assertThat(results.comparedWith(results)).isEqualTo(expected);
    }

    @Test
    void countsAFailureThatIsPrintedAndWrittenOnce() throws IOException {
        assertThat(TestReportParser.read("test", sample("node-spec"), List.of(sample("node-junit")))
                        .orElseThrow()
                        .failed())
                .isEqualTo(1);
    }

    @Test
    void ignoresOtherOutputAndDoesNotExpandEntities() {
        String entity = "<!DOCTYPE a [<!ENTITY e 'x'>]><testsuite><testcase name='&e;'/></testsuite>";

        assertThat(TestReportParser.read("lint", "ok\n2 problems", List.of("<project/>", "text", entity)))
                .isEmpty();
    }

    private static TestResults read(String command, String report) {
        boolean xml = report.startsWith("<?xml");
        return TestReportParser.read(command, xml ? "" : report, xml ? List.of(report) : List.of())
                .orElseThrow();
    }

    private static String sample(String name) throws IOException {
        return new ClassPathResource("test-reports/" + name + ".txt").getContentAsString(UTF_8);
    }
}
