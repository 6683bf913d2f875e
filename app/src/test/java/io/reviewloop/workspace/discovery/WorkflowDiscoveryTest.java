package io.reviewloop.workspace.discovery;

import static io.reviewloop.workspace.discovery.CommandDiscoveryTest.CI;
import static io.reviewloop.workspace.discovery.CommandDiscoveryTest.PACKAGE;
import static io.reviewloop.workspace.discovery.CommandDiscoveryTest.discover;
import static io.reviewloop.workspace.discovery.CommandDiscoveryTest.texts;
import static io.reviewloop.workspace.discovery.CommandDiscoveryTest.workflow;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import io.reviewloop.workspace.build.ShellCommand;
import io.reviewloop.workspace.build.ShellCommand.Interpreter;
import io.reviewloop.workspace.build.ShellCommand.Role;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

class WorkflowDiscoveryTest {
    private static final Map<String, String> WEB_AND_API =
            Map.of("web/package.json", PACKAGE, "web/app.js", "", "api/go.mod", "", "api/main.go", "");

    private static Map<String, String> plus(Map<String, String> files, String path, String text) {
        Map<String, String> all = new HashMap<>(files);
        all.put(path, text);
        return all;
    }

    private static List<String> testsOf(String file, Map<String, String> files) {
        return discover(files).verify().stream()
                .filter(command ->
                        command.role() == Role.TEST && command.coverage().includes(file))
                .map(ShellCommand::label)
                .toList();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void eachFolderIsTestedByItsOwnJob(boolean rootPackage) {
        Map<String, String> files = plus(WEB_AND_API, CI, """
                on: pull_request
                jobs:
                  web:
                    defaults: {run: {working-directory: web}}
                    steps: [run: npm ci, run: npm test]
                  api:
                    steps: [{run: go test -race ./..., working-directory: ./api}]
                """);
        if (rootPackage) {
            files.put("package.json", PACKAGE);
        }

        assertThat(testsOf("web/app.js", files)).containsExactly("npm test (in web)");
        assertThat(testsOf("api/main.go", files)).containsExactly("go test -race ./... (in api)");
        assertThat(testsOf("api/schema.sql", files)).containsExactly("go test -race ./... (in api)");
        assertThat(testsOf("tools/seed.py", files)).isEmpty();
    }

    @Test
    void aProjectThatNoWorkflowTestsFallsBackToItsManifest() {
        Map<String, String> files = plus(WEB_AND_API, CI, workflow("steps: [run: npm --prefix web test]"));

        assertThat(testsOf("web/app.js", files)).containsExactly("npm --prefix web test");
        assertThat(testsOf("api/main.go", files)).containsExactly("go test ./... (in api)");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            cd api && go test ./...                     | api/main.go   | web/app.js
            go -C api test ./...                        | api/main.go   | web/app.js
            cd api && go test -v                        | api/main.go   | api/db/db.go
            export A=api; cd $A; go test ./...          | api/main.go   | cli/a.go
            make test                                   | api/main.go   | web/app.js
            ./scripts/test.sh                           | web/app.js    | api/main.go
            cargo test --manifest-path core/Cargo.toml  | core/a.rs     | cli/a.rs
            cargo test -p core                          | core/a.rs     | cli/a.rs
            mvn -pl one test                            | one/A.java    | two/A.java
            pnpm --filter site test                     | site/a.js     | web/app.js
            """)
    void aStepCoversOnlyTheFoldersThatItTests(String step, String covered, String uncovered) {
        Map<String, String> files = plus(WEB_AND_API, CI, workflow("steps: [run: " + step + "]"));
        files.putAll(Map.of(
                "Makefile", "GO ?= go\ntest: unit\nunit:\n\t@cd api && $(GO) test ./...\n",
                "scripts/test.sh", "cd \"$(dirname \"$0\")/..\"\n(cd web; npm test)\n",
                "core/Cargo.toml", "package.name = 'core'",
                "one/pom.xml", "",
                "api/db/db.go", "",
                "site/package.json", "{\"name\": \"@a/site\", \"scripts\": {\"test\": \"jest\"}}"));

        assertThat(testsOf(covered, files)).containsExactly(step);
        assertThat(testsOf(uncovered, files)).doesNotContain(step);
    }

    @Test
    void aWorkflowsPathsNarrowItsJobs() {
        Map<String, String> files = Map.of(
                CI, "on: {pull_request: {paths: ['lib/**']}}\njobs: {a: {steps: [run: pytest]}}", "lib/a.py", "");

        assertThat(testsOf("lib/a.py", files)).containsExactly("pytest");
        assertThat(testsOf("tools/a.py", files)).isEmpty();
    }

    @ParameterizedTest
    @ValueSource(strings = {"\n", "\r\n"})
    void onlyAJobsSetUpLintAndTestStepsAreKept(String lineEnd) {
        String workflow = "\uFEFF" + workflow("""
                env: {TZ: UTC, CODECOV_TOKEN: '${{ secrets.CODECOV_TOKEN }}'}
                steps:
                  - uses: actions/checkout@v4
                  - run: node --version
                  - run: |
                      sudo apt-get install -y libvips
                      npm ci && git diff --exit-code
                  - run: npm run lint
                  - run: npm audit || true
                  - run: npm test | tee log
                  - run: npx playwright test
                  - run: bash <(curl -s https://codecov.io/bash)
                """).replace("\n", lineEnd);

        List<ShellCommand> commands =
                discover(Map.of(CI, workflow, "package.json", PACKAGE)).verify();

        assertThat(commands)
                .extracting(ShellCommand::role, ShellCommand::text, ShellCommand::interpreter)
                .containsExactly(
                        tuple(Role.SETUP, "npm ci", Interpreter.BASH),
                        tuple(Role.LINT, "npm run lint", Interpreter.BASH),
                        tuple(Role.TEST, "npm test | tee log", Interpreter.BASH_PIPEFAIL));
        assertThat(commands)
                .allMatch(command ->
                        command.sharesJobWith(commands.get(0)) && command.env().equals(Map.of("TZ", "UTC")));
    }

    static Stream<Arguments> jobs() {
        return Stream.of(
                arguments("steps: [run: dotnet test -c Release]", List.of("dotnet test -c Release")),
                arguments(
                        "steps: [run: meson setup b, run: meson test -C b]",
                        List.of("meson setup b", "meson test -C b")),
                arguments("steps: [{name: Run tests, run: ./x --all}]", List.of("./x --all")),
                arguments(
                        "steps: [{uses: ruby/setup-ruby@v1, with: {bundler-cache: true}}, run: bundle exec rake]",
                        List.of("bundle install", "bundle exec rake")),
                arguments(
                        "steps: [run: pip install --user pytest, run: pytest -q]",
                        List.of(PythonProjectReader.createEnvironment(""), "pip install pytest", "pytest -q")),
                arguments(
                        "strategy: {matrix: {node: [20, 22], shard: [1, 2]}}\nsteps: [run: 'jest --shard=${{ matrix.shard }}/2']",
                        List.of("jest --shard=1/2", "jest --shard=2/2")),
                arguments("steps: [run: npx nx affected -t test]", List.of()),
                arguments(
                        "steps: [run: curl -o c https://codecov.io/c && chmod +x c, run: cargo test]",
                        List.of("cargo test")),
                arguments("steps: [run: tox -e build]", List.of()),
                arguments("steps: [run: tox -e tests]", List.of("tox -e tests")),
                arguments("steps: [run: test/scripts/keys import]", List.of()),
                arguments("steps: [run: pnpm test:unit]", List.of()),
                arguments("steps: [run: cargo test || exit 1]", List.of("cargo test || exit 1")),
                arguments("""
                        runs-on: ${{ matrix.os }}
                        strategy:
                          matrix:
                            os: [windows-latest, ubuntu-latest]
                            tag: [a, 3.10, c]
                            exclude: [{os: ubuntu-latest, tag: a}]
                            include: [{tag: 3.10, flags: -race}]
                        steps:
                          - {if: runner.os == 'Windows', run: go test .}
                          - if: ${{ startsWith(matrix.os, 'ubuntu') && !matrix.skip }}
                            run: go test ${{ matrix.flags || '-v' }} -tags ${{ matrix.tag }} ./...
                        """, List.of("go test -race -tags 3.10 ./...")));
    }

    @ParameterizedTest
    @MethodSource("jobs")
    void stepsAreTakenAsTheyAre(String job, List<String> commands) {
        assertThat(texts(discover(Map.of(CI, workflow(job))).verify())).isEqualTo(commands);
    }

    @Test
    void reusableWorkflowsAndCompositeActionsAreFollowed() {
        Map<String, String> files =
                plus(WEB_AND_API, CI, workflow("uses: ./.github/workflows/go.yml\nwith: {dir: api}"));
        files.put(".github/workflows/go.yml", """
                on: {workflow_call: {inputs: {dir: {}, flags: {default: -short}}}}
                jobs: {go: {steps: [{uses: ./.github/go, with: {at: '${{ inputs.dir }}', how: '${{ inputs.flags }}'}}]}}
                """);
        files.put(".github/go/action.yml", """
                runs: {steps: [{run: 'go test ${{ inputs.how }}', shell: bash, working-directory: '${{ inputs.at }}'}]}
                """);

        assertThat(testsOf("api/main.go", files)).containsExactly("go test -short (in api)");
    }

    @Test
    void aJobWhoseInstallIsHiddenInAnActionGetsTheUsualOne() {
        Map<String, String> files =
                Map.of(CI, workflow("steps: [uses: a/setup@v1, run: npm test]"), "package.json", PACKAGE);

        assertThat(texts(discover(files).verify())).containsExactly("npm install", "npm test");
    }

    @Test
    void aGlobalInstallGoesToTheTemporaryFolder() {
        ShellCommand install = discover(Map.of(CI, workflow("steps: [run: npm i -g mocha, run: mocha]")))
                .verify()
                .get(0);

        assertThat(install.text()).contains("$GITHUB_PATH").endsWith("npm i -g mocha");
        assertThat(install.env()).containsEntry("npm_config_prefix", "$RUNNER_TEMP");
    }

    @Test
    void aNestedProjectIsCoveredOnlyByTestsThatReachIt() {
        Map<String, String> files = Map.of(
                "package.json", "{\"workspaces\": [\"packages/*\"], \"scripts\": {\"test\": \"jest\"}}",
                "packages/a/package.json", PACKAGE,
                "packages/a/a.js", "",
                "site/package.json", PACKAGE,
                "site/a.js", "");

        assertThat(testsOf("packages/a/a.js", files)).containsExactly("npm test");
        assertThat(testsOf("site/a.js", files)).containsExactly("npm test (in site)");
    }

    @Test
    void theSameTestsRunOnlyOnce() {
        assertThat(texts(discover(Map.of(CI, """
                on: push
                jobs:
                  nightly: {steps: [run: cargo test -Z x]}
                  test: {steps: [run: cargo test]}
                  lint: {steps: [run: cargo clippy]}
                """)).verify())).containsExactly("cargo test", "cargo clippy");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "steps: [run: mvn verify deploy]",
                "steps: [run: mvn test, run: npm publish]",
                "steps: [run: mvn install -DskipTests]",
                "steps: [run: mvn test -Dtest=FareTest]",
                "steps: [run: 'mvn test -Dkey=${{ secrets.KEY }}']",
                "steps: [run: mvn test || true]",
                "steps: [run: set +e; mvn test]",
                "steps: [run: sudo mvn test]",
                "steps: [{name: Test, run: ./prepare; ./x; mvn test || true}]",
                "steps: [run: docker compose up -d, run: mvn test]",
                "steps: [{run: mvn test, continue-on-error: true}]",
                "steps: [{run: mvn test, if: failure()}]",
                "steps: [{run: mvn test, env: {KEY: '${{ secrets.KEY }}'}}]",
                "env: {KEY: '${{ secrets.KEY }}'}\nsteps: [run: mvn test]",
                "environment: production\nsteps: [run: mvn test]",
                "services: {db: {image: postgres}}\nsteps: [run: mvn test]",
                "runs-on: windows-latest\nsteps: [run: mvn test]",
                "uses: ./.github/workflows/ci.yml",
                "steps: [run: mvn test",
                "steps: &a [*a, run: mvn test]",
                "steps: [null, 3, run: [mvn test]]"
            })
    void aJobThatCannotVerifyAnythingIsSkipped(String job) {
        assertThat(texts(discover(Map.of(CI, workflow(job), "pom.xml", "")).verify()))
                .containsExactly("mvn -B verify");
    }

    @ParameterizedTest
    @ValueSource(strings = {"release", "{push: {tags: ['v*']}}", "[schedule, workflow_dispatch]"})
    void aWorkflowThatDoesNotRunOnChangesIsSkipped(String on) {
        String workflow = "on: %s\njobs: {a: {steps: [run: mvn test]}}".formatted(on);

        assertThat(texts(discover(Map.of(CI, workflow, "pom.xml", "")).verify()))
                .containsExactly("mvn -B verify");
    }

    @Test
    void anUnconfinedBuildGetsNoWorkflowStep() {
        assertThat(texts(discover(Map.of(CI, workflow("steps: [run: mvn test]"), "pom.xml", ""), false)
                        .verify()))
                .containsExactly("mvn -B verify");
    }

    @Test
    @Timeout(20)
    void filesThatReferToThemselvesOrExpandWithoutEndAreSurvived() {
        var bomb = new StringBuilder("a0: &a0 [x, x]\n");
        for (int level = 1; level < 40; level++) {
            bomb.append("a%1$d: &a%1$d [*a%2$d, *a%2$d]\n".formatted(level, level - 1));
        }
        Map<String, String> files = Map.of(
                ".github/workflows/bomb.yml",
                bomb.toString(),
                CI,
                workflow("steps: [uses: ./, run: make test, run: ./scripts/test.sh, run: npm run a]"),
                "action.yml",
                "runs: {steps: [uses: ./, uses: ./]}",
                "Makefile",
                "A = $(A) $(A)\ntest: test\n\t$(A)\n\t$(MAKE) test\n",
                "scripts/test.sh",
                "./scripts/test.sh; cd a; ../scripts/test.sh \"",
                "package.json",
                "{\"scripts\": {\"a\": \"npm run a\"}}",
                "pyproject.toml",
                "a = " + "[".repeat(50_000),
                "README.md",
                "> ".repeat(50_000) + "`go test`");

        assertThat(texts(discover(files).verify())).contains("make test");
    }

    @Test
    void upgradingTheMachinesPackageManagerIsLeftOut() {
        assertThat(discover(Map.of(CI, workflow("steps: [run: npm i -fg corepack && corepack enable, run: mocha]")))
                        .verify())
                .extracting(ShellCommand::text)
                .containsExactly("mocha");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            npm run test:unit | npm run test:cli                        | true
            pytest tests/api  | pytest tests/worker                     | true
            cargo test --lib  | cargo test --test cli                   | true
            cargo test        | cargo test --all-features               | true
            cargo test        | cargo test --lib                        | false
            pytest tests      | pytest -v --cov shop --junitxml=a tests | false
            go test ./...     | go test -race -timeout 5m ./...         | false
            mvn test          | mvn test -D maven.compiler.release=21   | false
            """)
    void aSecondJobIsTakenIfItRunsOtherTests(String first, String second, boolean taken) {
        String workflow =
                "on: push\njobs: {test: {steps: [run: '%s']}, test-b: {steps: [run: '%s']}}".formatted(first, second);
        String scripts = "{\"scripts\": {\"test:unit\": \"node --test test/\", \"test:cli\": \"node it/b.js\"}}";

        assertThat(discover(Map.of(CI, workflow, "package.json", scripts)).verify())
                .filteredOn(command ->
                        command.role() == Role.TEST && command.source().startsWith(CI))
                .extracting(ShellCommand::text)
                .isEqualTo(taken ? List.of(first, second) : List.of(first));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            {"type": "module"}                  | true
            {"scripts": {"build": "node b.js"}} | false
            {"dependencies": {"vue": "3"}}      | false
            """)
    void aPackageOutsideTheWorkspaceIsNotCoveredByTheRootPackage(String manifest, boolean covered) {
        Map<String, String> files = Map.of("package.json", PACKAGE, "admin/package.json", manifest, "admin/b.js", "");

        assertThat(testsOf("admin/b.js", files)).isEqualTo(covered ? List.of("npm test") : List.of());
    }

    @ParameterizedTest
    @CsvSource({"node test.js | tee log, false", "node test.js; rm -rf tmp, false", "node --test | tee log, true"})
    void aScriptThatLosesItsExitCodeCountsOnlyIfItsOutputCanBeRead(String script, boolean counts) {
        Map<String, String> files = Map.of("package.json", "{\"scripts\": {\"test\": \"" + script + "\"}}", "a.js", "");

        assertThat(testsOf("a.js", files)).isEqualTo(counts ? List.of("npm test") : List.of());
    }
}
