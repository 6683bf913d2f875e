package io.reviewloop.testreport;

import static io.reviewloop.testreport.TestComparison.NO_NEW_FAILURES;
import static io.reviewloop.testreport.TestComparison.REGRESSED;
import static io.reviewloop.testreport.TestComparison.UNCLEAR;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;

/** Each sample is a runner's real output for a small project in which the test "rounds" fails. */
class TestReportsTest {
    @ParameterizedTest
    @CsvSource({
        "node-tap, 1 == 2", "node-spec, 1 == 2", "node-junit, 1 == 2", "tape, actual:   1", "mocha, wrong total",
        "jest, wrong total", "vitest, wrong total", "pytest, wrong total", "pytest-q, wrong total",
                "pytest-v, wrong total",
        "unittest, wrong total", "unittest-v, wrong total", "go, wrong total", "go-v, wrong total",
                "go-json, wrong total",
        "cargo-all, wrong total", "prove, got:", "surefire, wrong total", "pytest-junit, wrong total"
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
        "go, go-panic, REGRESSED",
        "go-panic, go-panic, UNCLEAR",
        "go-panic, go-compile, REGRESSED"
    })
    void neverTrustsAnIncompleteRun(String before, String after, TestComparison expected) throws IOException {
        assertThat(read("test", sample(after)).comparedWith(read("test", sample(before))))
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cd web && npm ci && npm test |                             | NO_NEW_FAILURES
            pytest && npm test           |                             | NO_NEW_FAILURES
            npm test                     | > eslint . && node --test   | NO_NEW_FAILURES
            npm test                     | > node --test && eslint .   | UNCLEAR
            yarn test                    | $ node --test a && tape b   | UNCLEAR
            npm test; npm run lint       |                             | UNCLEAR
            npm test && pytest           |                             | UNCLEAR
            mvn test                     | [INFO] web ........ SKIPPED | UNCLEAR
            npm test                     | Bail out!                   | UNCLEAR
            """)
    void noticesStepsThatNeverRan(String command, String line, TestComparison expected) throws IOException {
        TestResults results = read(command, "> shop@1.0.0 test\n" + line + "\n" + sample("node-tap"));

        assertThat(results.comparedWith(results)).isEqualTo(expected);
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
    void aRepairedTestHidesNothing(String after, TestComparison expected) {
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
        TestResults results =
                TestReports.read(command, output, List.of(sample("surefire"))).orElseThrow();

        assertThat(results.comparedWith(results)).isEqualTo(expected);
    }

    @Test
    void countsAFailureThatIsPrintedAndWrittenOnce() throws IOException {
        assertThat(TestReports.read("test", sample("node-spec"), List.of(sample("node-junit")))
                        .orElseThrow()
                        .failed())
                .isEqualTo(1);
    }

    @Test
    void ignoresOtherOutputAndDoesNotExpandEntities() {
        String entity = "<!DOCTYPE a [<!ENTITY e 'x'>]><testsuite><testcase name='&e;'/></testsuite>";

        assertThat(TestReports.read("lint", "ok\n2 problems", List.of("<project/>", "text", entity)))
                .isEmpty();
    }

    private static TestResults read(String command, String report) {
        boolean xml = report.startsWith("<?xml");
        return TestReports.read(command, xml ? "" : report, xml ? List.of(report) : List.of())
                .orElseThrow();
    }

    private static String sample(String name) throws IOException {
        return new ClassPathResource("test-reports/" + name + ".txt").getContentAsString(UTF_8);
    }
}
