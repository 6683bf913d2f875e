package io.reviewloop.workspace.testreport;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.core.io.ClassPathResource;

/** The samples are real output. Those in reproduction/ show the same tests without and with a fix for an empty list. */
class NamedTestRunTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unittest  | test_fares.py  | test_empty                     | REPRODUCED
            unittest  | test_fares.py  | test_fares.MeanTest.test_empty | REPRODUCED
            unittest  | test_fares.py  | test_empty_name                | NOT_FAILED
            unittest  | test_fares.py  | test_skipped                   | NOT_FAILED
            unittest  | test_fares.py  | test_imports                   | UNKNOWN
            unittest  | test_fares.py  | test_set_up                    | UNKNOWN
            unittest  | test_fares.py  | SetUpTest.test_empty           | UNKNOWN
            unittest  | test_routes.py | test_empty                     | UNKNOWN
            pytest    | test_fares.py  | test_fares.py::MeanTest::test_empty | REPRODUCED
            pytest    | test_fares.py  | test_fares.py::test_empty      | REPRODUCED
            pytest    | test_fares.py  | test_empty_name                | NOT_FAILED
            pytest    | test_fares.py  | test_imports                   | UNKNOWN
            pytest    | test_fares.py  | test_set_up                    | UNKNOWN
            pytest    | test_routes.py | test_empty                     | UNKNOWN
            node-tap  | fares.test.js  | is 0 for no fares              | REPRODUCED
            node-tap  | fares.test.js  | mean > is 0 for no fares       | REPRODUCED
            node-tap  | fares.test.js  | is 0                           | NOT_FAILED
            node-tap  | fares.test.js  | imports                        | UNKNOWN
            node-tap  | fares.test.js  | waits                          | UNKNOWN
            node-tap  | fares.test.js  | mean                           | UNKNOWN
            node-spec | fares.test.js  | is 0 for no fares              | REPRODUCED
            node-spec | fares.test.js  | is 0                           | NOT_FAILED
            node-spec | fares.test.js  | imports                        | UNKNOWN
            node-spec | fares.test.js  | waits                          | UNKNOWN
            surefire  | FaresTest.java | FaresTest#empty                | REPRODUCED
            surefire  | FaresTest.java | sizes(int)                     | REPRODUCED
            surefire  | FaresTest.java | emptyName                      | NOT_FAILED
            surefire  | FaresTest.java | skipped                        | NOT_FAILED
            surefire  | FaresTest.java | waits                          | UNKNOWN
            surefire  | RouteTest.java | empty                          | UNKNOWN
            cargo     | src/lib.rs     | tests::empty                   | REPRODUCED
            cargo     | src/lib.rs     | empty_name                     | NOT_FAILED
            cargo     | src/lib.rs     | skipped                        | NOT_FAILED
            pytest-q  | test_fares.py  | test_empty                     | REPRODUCED
            pytest-q  | test_fares.py  | test_sizes[fares0]             | REPRODUCED
            pytest-q  | test_fares.py  | test_new                       | UNKNOWN
            pytest-q  | test_fares.py  | test_set_up                    | UNKNOWN
            jest      | fares.test.js  | is 0 for no fares              | REPRODUCED
            jest      | fares.test.js  | skipped                        | NOT_FAILED
            jest      | fares.test.js  | imports                        | UNKNOWN
            jest      | fares.test.js  | waits                          | UNKNOWN
            vitest    | fares.test.js  | is 0 for no fares              | REPRODUCED
            vitest    | fares.test.js  | skipped                        | NOT_FAILED
            vitest    | fares.test.js  | imports                        | UNKNOWN
            vitest    | fares.test.js  | waits                          | UNKNOWN
            mocha     | fares.test.js  | is 0 for no fares              | REPRODUCED
            mocha     | fares.test.js  | is 0                           | NOT_FAILED
            mocha     | fares.test.js  | imports                        | UNKNOWN
            mocha     | fares.test.js  | waits                          | UNKNOWN
            jest      | routes.test.js | is 0 for no fares              | UNKNOWN
            mocha     | fares.test.js  | prepared                       | UNKNOWN
            go        | fares_test.go  | TestEmpty                      | REPRODUCED
            go        | fares_test.go  | TestSizes/no_fares             | REPRODUCED
            go        | fares_test.go  | TestEmptyName                  | UNKNOWN
            go-v      | fares_test.go  | TestEmpty                      | REPRODUCED
            go-v      | fares_test.go  | TestSizes                      | REPRODUCED
            go-v      | fares_test.go  | TestEmptyName                  | NOT_FAILED
            go-v      | fares_test.go  | TestSkipped                    | NOT_FAILED
            """)
    void onlyTheNamedTestsOwnFailureReproduces(String runner, String file, String name, String expected)
            throws IOException {
        NamedTest test = named(name, file);
        NamedTestRun run = NamedTestRun.of(test, read(sample("reproduction/" + runner + "-before")));

        boolean passes = run.passesIn(test, read(sample("reproduction/" + runner + "-after")));

        assertThat(passes ? "REPRODUCED" : run.status().name()).isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            unittest  | test_fares.py  | test_empty        | skipped=1                   | skipped=2
            unittest  | test_fares.py  | test_empty        | Ran 5                       | Ran 2
            pytest    | test_fares.py  | test_empty        | 4 passed, 1 skipped         | 3 passed, 2 skipped
            node-tap  | fares.test.js  | is 0 for no fares | 1 - is 0 for no fares       | 1 - is 0 for no fares # SKIP
            node-spec | fares.test.js  | is 0 for no fares | ✔ is 0 for no fares         | ✔ another
            surefire  | FaresTest.java | sizes             | sizes(int)[1]               | another
            cargo     | src/lib.rs     | empty             | tests::empty ... ok         | tests::empty ... ignored
            jest      | fares.test.js  | is 0 for no fares | 1 skipped, 6 passed         | 2 skipped, 5 passed
            vitest    | fares.test.js  | is 0 for no fares | 1 skipped                   | 2 skipped
            mocha     | fares.test.js  | is 0 for no fares | ✔ is 0 for no fares         | ✔ another
            go        | fares_test.go  | TestEmpty         | 0.012s                      | 0.012s [no tests to run]
            go-v      | fares_test.go  | TestEmpty         | PASS: TestEmpty             | SKIP: TestEmpty
            """)
    void aTestThatIsSkippedOrMissingWithTheFixDoesNotPass(
            String runner, String file, String name, String old, String replacement) throws IOException {
        NamedTest test = named(name, file);
        NamedTestRun run = NamedTestRun.of(test, read(sample("reproduction/" + runner + "-before")));
        String after = sample("reproduction/" + runner + "-after");

        assertThat(run.passesIn(test, read(after))).isTrue();
        assertThat(run.passesIn(test, read(after.replace(old, replacement)))).isFalse();
    }

    @ParameterizedTest
    @CsvSource({
        "go-json, a_test.go, TestRounds, FAILED",
        "vitest, cart.test.js, cart > rounds, FAILED",
        "go-compile, a_test.go, TestNew, UNKNOWN",
        "jest-import, cart.test.js, new, UNKNOWN",
        "node-tap-import, cart.test.js, new, UNKNOWN",
        "node-spec-import, cart.test.js, new, UNKNOWN",
        "pytest-import, test_cart.py, test_new, UNKNOWN",
        "unittest-import, test_cart.py, test_new, UNKNOWN"
    })
    void aTestThatStillFailsOrCannotLoadReproducesNothing(
            String sample, String file, String name, NamedTestRun.Status expected) throws IOException {
        NamedTest test = named(name, file);
        TestResults results = read(sample(sample));

        assertThat(NamedTestRun.of(test, results).status()).isEqualTo(expected);
        assertThat(NamedTestRun.of(test, results).passesIn(test, results)).isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '~', textBlock = """
            test_a            | def test_a(self):            | test_a
            test_a[1-2]       | def test_a(n):               | test_a
            test_a            | def test_ab(self):           |
            Array.from        | it('Array.from', () => {})   | Array.from
            isn't (a+) $(x)   | it('isn\\'t (a+) $(x)', f)   | isn't (a+) $(x)
            is empty          | it('is empty at first', f)   |
            has no fare       | fun `has no fare`() {}       | has no fare
            """)
    void theNameMustBeInTheChangedTests(String given, String code, String expected) {
        assertThat(NamedTest.find(given, Map.of("file", code))
                        .map(NamedTest::name)
                        .orElse(null))
                .isEqualTo(expected);
    }

    /** In each sample, the failure is at {@code line} of the test's file. */
    @ParameterizedTest
    @CsvSource({"jest, prepared, 10", "vitest, prepared, 10", "node-spec, is 0 for no fares, 5"})
    void aFailureInAHookIsNotTheTestsOwn(String runner, String name, int line) throws IOException {
        TestResults results = read(sample("reproduction/" + runner + "-before"));
        String hook = "beforeEach(() => {\n  prepare();\n});\nit('%s', () => {});\n".formatted(name);

        assertThat(Stream.of(line - 2, line - 4)
                        .map(above -> Map.of("src/fares.test.js", "\n".repeat(above) + hook))
                        .map(code -> NamedTestRun.of(NamedTest.find(name, code).orElseThrow(), results)
                                .status()))
                .containsExactly(NamedTestRun.Status.UNKNOWN, NamedTestRun.Status.FAILED);
    }

    @ParameterizedTest
    @CsvSource({"setUp(, UNKNOWN", "<init>(, UNKNOWN", "lambda$empty$0(, FAILED"})
    void aJunitFailureMustComeFromTheTestsMethod(String frame, NamedTestRun.Status expected) throws IOException {
        String report = sample("reproduction/surefire-before").replace("FaresTest.empty(", "FaresTest." + frame);

        assertThat(NamedTestRun.of(named("empty", "FaresTest.java"), read(report))
                        .status())
                .isEqualTo(expected);
    }

    @ParameterizedTest
    @CsvSource({
        "go, fares_test.go, TestEmpty, true",
        "go, fares_test.go, TestEmptyName, false",
        "cargo, src/lib.rs, empty, true",
        "pytest-q, test_fares.py, test_empty, false"
    })
    void theRestOfARunIsNeededOnlyForItsTotals(String runner, String file, String name, boolean conclusive)
            throws IOException {
        TestResults results = read(sample("reproduction/" + runner + "-before"));

        assertThat(NamedTestRun.of(named(name, file), results).failedConclusively())
                .isEqualTo(conclusive);
    }

    private static NamedTest named(String name, String file) {
        String code = """
                test_empty test_empty_name test_skipped test_imports test_set_up test_new empty empty_name emptyName sizes
                skipped imports waits mean rounds new TestRounds TestNew 'is 0 for no fares' 'is 0' 'rounds'
                test_sizes prepared TestEmpty TestEmptyName TestSizes TestSkipped""";
        return NamedTest.find(name, Map.of(file, code)).orElseThrow();
    }

    private static TestResults read(String report) {
        boolean xml = report.startsWith("<?xml");
        return TestReportParser.read("test", xml ? "" : report, xml ? List.of(report) : List.of())
                .orElseThrow();
    }

    private static String sample(String name) throws IOException {
        return new ClassPathResource("test-reports/" + name + ".txt").getContentAsString(UTF_8);
    }
}
