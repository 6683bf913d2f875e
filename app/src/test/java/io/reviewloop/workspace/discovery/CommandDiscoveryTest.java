package io.reviewloop.workspace.discovery;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import com.google.common.collect.Sets;
import io.reviewloop.workspace.BaseBranchFiles;
import io.reviewloop.workspace.build.BuildCommands;
import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.repository.RepositoryFileParser;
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

class CommandDiscoveryTest {
    static final String CI = ".github/workflows/ci.yml";
    private static final String VENV = PythonProjectReader.createEnvironment("");
    static final String PACKAGE =
            "{\"scripts\": {\"test\": \"vitest run\", \"lint\": \"eslint .\", \"release\": \"np\"}}";

    static BuildCommands discover(Map<String, String> files) {
        return discover(files, true);
    }

    static BuildCommands discover(Map<String, String> files, boolean confined) {
        Map<String, String> read = new HashMap<>(files);
        read.replaceAll((path, text) -> CommandDiscovery.needsContentOf(path) ? text : "");
        return CommandDiscovery.discover(
                new BaseBranchFiles(read, Sets.intersection(files.keySet(), Set.of("mvnw", "scripts/test.sh"))),
                confined);
    }

    static List<String> texts(List<ShellCommand> commands) {
        return commands.stream().map(ShellCommand::text).toList();
    }

    static String workflow(String job) {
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
                        Map.of("pyproject.toml", "[project]\n[tool.pytest.ini_options]", "uv.lock", ""),
                        List.of("uv run python -m pytest")),
                arguments(
                        Map.of("pyproject.toml", "pytest = '*'", "poetry.lock", ""),
                        List.of("poetry install", "poetry run python -m pytest")),
                arguments(
                        Map.of(
                                "pyproject.toml",
                                "[build-system]\n[project.optional-dependencies]\ntest = ['pytest']\n"),
                        List.of(VENV, "pip install -e '.[test]' pytest", "python -m pytest")),
                arguments(
                        Map.of("pyproject.toml", "[project]\noptional-dependencies.tests = ['pytest', 'freezegun']"),
                        List.of(VENV, "pip install -e '.[tests]' pytest", "python -m pytest")),
                arguments(
                        Map.of(
                                "pyproject.toml",
                                "[dependency-groups]\ntest = ['pytest>=8', {include-group = 'a'}]\na = ['six', {include-group = 'test'}]"),
                        List.of(VENV, "pip install 'pytest>=8' six pytest", "python -m pytest")),
                arguments(
                        Map.of("fare.py", "", "tests/test_fare.py", ""),
                        List.of(VENV, "python -m unittest discover -s tests")),
                arguments(Map.of("A.sln", "", "test/A.Tests/A.cs", ""), List.of("dotnet test A.sln")),
                arguments(Map.of("Gemfile", "", "spec/a_spec.rb", ""), List.of("bundle install", "bundle exec rspec")),
                arguments(
                        Map.of("composer.json", "{}", "phpunit.xml", ""),
                        List.of("composer install --no-interaction", "vendor/bin/phpunit")),
                arguments(Map.of("mix.exs", ""), List.of("mix deps.get", "mix test")),
                arguments(Map.of("scripts/test.sh", "./run", "a.lua", ""), List.of("./scripts/test.sh")),
                arguments(
                        Map.of("examples/a/go.mod", "", "examples/a/a.go", "", "test/b/go.mod", "", "test/b/b.go", ""),
                        List.of()),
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

    @Test
    void theFirstCommandThatRunsAllTestsIsTakenFromAContributorGuide() {
        String guide = """
                Run one test with `mvn test -Dtest=FareTest`, and publish with `mvn deploy`.

                ```console
                $ mvn -q verify   # everything
                $ mvn test
                ```
                """;

        assertThat(discover(Map.of("pom.xml", "", "Contributing.md", guide, "README.md", "`mvn install`"))
                        .verify())
                .extracting(ShellCommand::text, ShellCommand::source)
                .containsExactly(tuple("mvn -q verify", "Contributing.md"));
    }

    static Stream<Arguments> formatters() {
        List<String> prettier = List.of("npm install", "npx --no-install prettier --write --ignore-unknown \"$@\"");
        String spotless = "<artifactId>spotless-maven-plugin</artifactId>";
        return Stream.of(
                arguments(Map.of("pom.xml", spotless), List.of("mvn -B spotless:apply")),
                arguments(Map.of("pom.xml", "<!-- " + spotless + " -->"), List.of()),
                arguments(Map.of("build.gradle", "spotless {\n}"), List.of("gradle spotlessApply")),
                arguments(Map.of("package.json", "{\"scripts\": {\"format\": \"prettier --write .\"}}"), List.of()),
                arguments(Map.of("package.json", "{\"scripts\": {\"lint\": \"prettier --check .\"}}"), prettier),
                arguments(
                        Map.of("package.json", "{\"lint-staged\": {\"*.{js,ts}\": [\"prettier --write\"]}}"), prettier),
                arguments(
                        Map.of(
                                ".pre-commit-config.yaml",
                                "repos: [{repo: psf/black, rev: 24.1.0, hooks: [id: black]}]"),
                        List.of(VENV, "pip install black==24.1.0", "black \"$@\"")),
                arguments(
                        Map.of("go.mod", "", CI, workflow("steps: [run: test -z \"$(gofmt -l .)\"]")),
                        List.of("gofmt -w \"$@\"")),
                arguments(
                        Map.of("Cargo.toml", "", CI, workflow("steps: [run: cargo fmt --check]")),
                        List.of("cargo fmt --all")),
                arguments(Map.of("Cargo.toml", "", "go.mod", ""), List.of()));
    }

    @Test
    void aFormatterCoversOnlyTheFilesThatTheRepositoryChecks() {
        ShellCommand prettier = discover(
                        Map.of("package.json", "{\"scripts\": {\"lint\": \"prettier -c 'src/**/*.{js,css}'\"}}"))
                .format()
                .get(1);

        assertThat(Stream.of("src/a/b.js", "src/a.css", "src/a.md", "b.js").filter(prettier.coverage()::includes))
                .containsExactly("src/a/b.js", "src/a.css");
    }

    @ParameterizedTest
    @MethodSource("formatters")
    void aFormatterIsTakenOnlyWhereItIsPlainlyInUse(Map<String, String> files, List<String> commands) {
        assertThat(texts(discover(files).format())).isEqualTo(commands);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            effort: max   | [make test] | [gofmt -w "$@"]
            verify:       | [make test] | [gofmt -w "$@"]
            format: []    | [make test] | []
            format: tidy  | [make test] | [tidy]
            verify: ./run | [./run]     | []
            verify: []    | []          | []
            """)
    void theRepositorysFileWins(String file, String verify, String format) {
        BuildCommands commands = RepositoryFileParser.parse("reviewloop.yml", file.getBytes(UTF_8))
                .commands()
                .orElse(() -> discover(Map.of("Makefile", "test:\n\t./run\nlint:\n\tgofmt -l .\n")));

        assertThat(texts(commands.verify())).hasToString(verify);
        assertThat(texts(commands.format())).hasToString(format);
    }
}
