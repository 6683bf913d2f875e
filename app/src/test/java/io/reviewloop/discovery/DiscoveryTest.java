package io.reviewloop.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.reviewloop.config.RepositoryFile;
import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.Commands;
import io.reviewloop.model.ShellCommand;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class DiscoveryTest {
    private static final String CI = ".github/workflows/ci.yml";
    private static final String VENV = ". .venv/bin/activate && ";
    private static final String PACKAGE =
            "{\"scripts\": {\"test\": \"vitest run\", \"lint\": \"eslint .\", \"release\": \"np\"}}";

    private static Commands discover(Map<String, String> files) {
        Map<String, String> read = new HashMap<>(files);
        read.replaceAll((path, text) -> Discovery.reads(path) ? text : "");
        return Discovery.of(new BaseFiles(read, Set.of("mvnw")), true);
    }

    private static List<String> texts(List<ShellCommand> commands) {
        return commands.stream().map(ShellCommand::text).toList();
    }

    private static String workflow(String job) {
        return "on: [push, pull_request]\njobs:\n  test:\n" + job.indent(4);
    }

    static Stream<Arguments> buildFiles() {
        return Stream.of(
                arguments(Map.of("README.md", "Run `make test`."), List.of()),
                arguments(Map.of("pom.xml", ""), List.of("mvn -B verify")),
                arguments(
                        Map.of("pom.xml", "", "mvnw", "", "Makefile", "test:\n\t./mvnw test\n"),
                        List.of("./mvnw -B verify")),
                arguments(Map.of("build.gradle.kts", "", "gradlew", ""), List.of("sh ./gradlew check")),
                arguments(Map.of("package.json", PACKAGE), List.of("npm install", "npm test")),
                arguments(
                        Map.of("package.json", "\uFEFF" + PACKAGE, "package-lock.json", ""),
                        List.of("npm ci", "npm test")),
                arguments(
                        Map.of("package.json", PACKAGE, "pnpm-lock.yaml", ""),
                        List.of("pnpm install --frozen-lockfile", "pnpm test")),
                arguments(
                        Map.of("package.json", PACKAGE, "yarn.lock", "", ".yarnrc.yml", ""),
                        List.of("yarn install --immutable", "yarn test")),
                arguments(
                        Map.of(
                                "package.json",
                                "{\"scripts\": {\"test\": \"echo \\\"Error: no test specified\\\" && exit 1\"}}"),
                        List.of()),
                arguments(
                        Map.of(
                                "package.json",
                                "{\"scripts\": {\"test\": \"jest\", \"posttest\": \"run-s after:*\", \"after:a\": \"npm publish\"}}"),
                        List.of()),
                arguments(Map.of("package.json", "{\"scripts\": {\"test\": \"jest --watch\"}}"), List.of()),
                arguments(Map.of("package.json", "{\"scripts\": "), List.of()),
                arguments(Map.of("package.json", ""), List.of()),
                arguments(
                        Map.of("pyproject.toml", "[tool.pytest.ini_options]", "uv.lock", ""), List.of("uv run pytest")),
                arguments(
                        Map.of("pyproject.toml", "pytest = '*'", "poetry.lock", ""),
                        List.of("poetry install", "poetry run pytest")),
                arguments(
                        Map.of(
                                "pyproject.toml",
                                "[build-system]\n[project.optional-dependencies]\ntest = ['pytest']\n"),
                        List.of(
                                "python3 -m venv .venv",
                                VENV + "pip install -e '.[test]'",
                                VENV + "pip install pytest",
                                VENV + "python -m pytest")),
                arguments(Map.of("requirements.txt", "flask\n"), List.of()),
                arguments(
                        Map.of("go.mod", "", "Cargo.toml", "[workspace]"),
                        List.of("go test ./...", "cargo test --workspace")),
                arguments(
                        Map.of(
                                "Makefile",
                                "CC := cc\r\n\r\ncheck: all\r\n\t./run\r\n\r\n# Releases\r\nrelease:\r\n\tscp a b:\r\n"),
                        List.of("make check")),
                arguments(
                        Map.of("Makefile", "RUN = docker run\ntest: image\n\t./run\nimage:\n\t$(RUN) a\n"), List.of()),
                arguments(Map.of("Makefile", "test:\n\t./run\nifdef CI\n\tscp a b:\nendif\n"), List.of()),
                arguments(Map.of("Makefile", ".PHONY: test\nall:\n\tcc a.c\n"), List.of()));
    }

    @ParameterizedTest
    @MethodSource("buildFiles")
    void aBuildFileGivesItsToolsOwnWayToTest(Map<String, String> files, List<String> commands) {
        assertThat(texts(discover(files).verify())).isEqualTo(commands);
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void aWorkflowComesFirstAndGivesOnlyWhatBuildsAndTests(String lineEnd) {
        String workflow = workflow("""
                steps:
                  - uses: actions/checkout@v4
                  - run: sudo apt-get install -y chromium
                  - run: |
                      npm run lint  # quick
                      npm run release
                      ./mvnw --batch-mode \\
                        verify && curl https://example.invalid
                  - run: npm test
                    env: {TZ: UTC}
                """).replace("\n", lineEnd);

        assertThat(discover(Map.of(
                                CI,
                                workflow,
                                "package.json",
                                PACKAGE,
                                "package-lock.json",
                                "",
                                "pom.xml",
                                "",
                                "mvnw",
                                "",
                                "CONTRIBUTING.md",
                                "`mvn test`"))
                        .verify())
                .containsExactly(
                        new ShellCommand("npm ci", "package-lock.json"),
                        new ShellCommand("npm run lint", CI + ", job test"),
                        new ShellCommand("./mvnw --batch-mode verify", CI + ", job test"),
                        new ShellCommand("TZ=UTC npm test", CI + ", job test"));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "steps: [run: mvn verify deploy]",
                "steps: [run: mvn -Prelease verify]",
                "steps: [run: mvn verify -DperformRelease]",
                "steps: [run: mvn verify sonar:sonar]",
                "steps: [run: mvn install -DskipTests]",
                "steps: [run: ./mvnw test]",
                "steps: [run: 'mvn test -Djdk=${{ matrix.jdk }}']",
                "steps: [run: mvn test -Dkey=$KEY]",
                "steps: [run: mvn test || true]",
                "steps: [run: cd site && mvn test]",
                "steps: [{run: mvn test, working-directory: site}]",
                "steps: [{run: mvn test, if: failure()}]",
                "steps: [{run: mvn test, env: {KEY: '${{ secrets.KEY }}'}}]",
                "env: {KEY: '${{ secrets.KEY }}'}\nsteps: [run: mvn test]",
                "environment: production\nsteps: [run: mvn test]",
                "services: {db: {image: postgres}}\nsteps: [run: mvn test]",
                "runs-on: windows-latest\nsteps: [run: mvn test]",
                "steps: [run: mvn test",
                "steps: [null, 3, run: [mvn test]]"
            })
    void whatNeedsMoreThanACheckoutOrDoesMoreThanTestIsPassedOver(String job) {
        assertThat(discover(Map.of(CI, workflow(job), "pom.xml", "")).verify())
                .containsExactly(new ShellCommand("mvn -B verify", "pom.xml"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"release", "{push: {tags: ['v*']}}", "[schedule, workflow_dispatch]"})
    void soIsAWorkflowThatDoesNotRunOnChanges(String on) {
        assertThat(texts(
                        discover(Map.of(CI, "on: %s\njobs: {a: {steps: [run: mvn test]}}".formatted(on), "pom.xml", ""))
                                .verify()))
                .containsExactly("mvn -B verify");
    }

    @Test
    void aWorkflowsPipStaysInTheWorktree() {
        assertThat(texts(discover(Map.of(
                                CI,
                                workflow("steps: [run: pip install -r requirements.txt, run: pytest -q]"),
                                "requirements.txt",
                                ""))
                        .verify()))
                .containsExactly("python3 -m venv .venv", VENV + "pip install -r requirements.txt", VENV + "pytest -q");
    }

    @Test
    void aGuideGivesItsFirstWayToRunAllTests() {
        String guide = """
                Run one test with `mvn test -Dtest=FareTest`, and publish with `mvn deploy`.

                ```console
                $ mvn -q verify   # everything
                $ mvn test
                ```
                """;

        assertThat(discover(Map.of("pom.xml", "", "Contributing.md", guide, "README.md", "`mvn install`"))
                        .verify())
                .containsExactly(new ShellCommand("mvn -q verify", "Contributing.md"));
    }

    static Stream<Arguments> formatters() {
        String spotless = "<artifactId>spotless-maven-plugin</artifactId>";
        return Stream.of(
                arguments(Map.of("pom.xml", spotless), List.of("mvn -B spotless:apply")),
                arguments(Map.of("pom.xml", "<!-- " + spotless + " -->"), List.of()),
                arguments(Map.of("build.gradle", "spotless {\n}"), List.of("gradle spotlessApply")),
                arguments(
                        Map.of(
                                "package.json",
                                "{\"scripts\": {\"test\": \"jest\", \"format\": \"prettier --write .\"}}"),
                        List.of("npm install", "npm run format")),
                arguments(
                        Map.of(
                                "package.json",
                                "{\"scripts\": {\"test\": \"jest\", \"format\": \"prettier --check .\"}}"),
                        List.of()),
                arguments(
                        Map.of("Cargo.toml", "", CI, workflow("steps: [run: cargo fmt --check]")),
                        List.of("cargo fmt --all")),
                arguments(Map.of("Cargo.toml", "", "go.mod", ""), List.of()),
                arguments(Map.of("Makefile", "test:\n\t./run\nfmt:\n\tindent *.c\n"), List.of("make fmt")));
    }

    @ParameterizedTest
    @MethodSource("formatters")
    void aFormatterIsTakenOnlyWhereItIsPlainlyInUse(Map<String, String> files, List<String> commands) {
        assertThat(texts(discover(files).format())).isEqualTo(commands);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            effort: max   | [make test] | [make fmt]
            verify:       | [make test] | [make fmt]
            format: []    | [make test] | []
            format: tidy  | [make test] | [tidy]
            verify: ./run | [./run]     | []
            verify: []    | []          | []
            """)
    void theRepositorysFileWins(String file, String verify, String format) {
        Commands commands = RepositoryFile.parse("reviewloop.yml", file.getBytes(UTF_8))
                .commands()
                .orElse(() -> discover(Map.of("Makefile", "test:\n\t./run\nfmt:\n\tindent *.c\n")));

        assertThat(texts(commands.verify())).hasToString(verify);
        assertThat(texts(commands.format())).hasToString(format);
    }
}
