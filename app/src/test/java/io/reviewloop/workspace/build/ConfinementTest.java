package io.reviewloop.workspace.build;

import static io.reviewloop.workspace.build.BuildFixture.CONFINED;
import static io.reviewloop.workspace.build.BuildFixture.fork;
import static io.reviewloop.workspace.build.BuildFixture.ownBranch;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.platform.Problem;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.workspace.confinement.BuildPolicy;
import io.reviewloop.workspace.confinement.BuildPolicy.Mode;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CancellationException;
import java.util.concurrent.FutureTask;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Tests real bubblewrap on a simulated machine. */
class ConfinementTest extends BuildTestBase {

    private static BuildPolicy passingOn(List<String> env, List<String> forkEnv, List<String> files) {
        return BuildFixture.policy(
                "env=" + String.join(",", env),
                "fork-env=" + String.join(",", forkEnv),
                "files=" + String.join(",", files));
    }

    @Test
    void aBuildCannotReachTheServicesTokens() throws Exception {
        String marked = "kept-from-builds";
        fixture.environment.putAll(
                Map.of("GH_TOKEN", marked, "REVIEWLOOP_API_TOKEN", marked, "COPILOT_GITHUB_TOKEN", marked));
        Path toolchain = fixture.folder.resolve("opt");
        fixture.environment.put("JAVA_HOME", toolchain.toString());
        fixture.settingsFiles.add(fixture.write(toolchain.resolve("application.yml"), marked));
        List<Path> files = List.of(
                fixture.write(fixture.data.resolve("api-token"), marked),
                fixture.write(fixture.home.resolve(".config/gh/hosts.yml"), marked),
                fixture.write(fixture.folder.resolve("service.env"), marked),
                fixture.settingsFiles.get(0));
        var other = new ProcessBuilder("sleep", "600");
        other.environment().put("GITHUB_TOKEN", marked);
        Process service = other.start();
        try {
            String look = "env; cat /proc/self/environ /proc/%d/environ %s || true"
                    .formatted(
                            service.pid(), files.stream().map("'%s'"::formatted).collect(joining(" ")));
            BuildVerifier confined = fixture.bubblewrapVerifier(CONFINED);

            assertThat(fixture.output(confined, ownBranch(), look))
                    .contains("PATH=")
                    .doesNotContain(marked, "***");
            assertThat(fixture.output(confined, ownBranch(), "cat /proc/[0-9]*/comm")
                            .lines())
                    .isSubsetOf("sh", "cat", "java");
            assertThat(fixture.output(
                                    fixture.verifier(BuildFixture.policy(Mode.HOST)),
                                    ownBranch(),
                                    "{ %s; } | grep -ao %s".formatted(look, marked))
                            .lines())
                    .as("unconfined, the same command finds the four files and the process")
                    .hasSize(5);
        } finally {
            service.destroyForcibly();
        }
    }

    @Test
    void aBuildWritesOnlyToTheWorktreeAndItsOwnFolders() {
        String writable = fixture.output(
                fixture.bubblewrapVerifier(CONFINED),
                ownBranch(),
                "for place in . /tmp ~ / /usr /etc; do if touch $place/left 2>/dev/null; then echo $place; fi; done");

        assertThat(writable.lines()).containsExactly(".", "/tmp", fixture.home.toString());
        assertThat(fixture.home.resolve("left")).doesNotExist();
    }

    @Test
    void toolchainsInTheHomeFolderWorkWhileNeighbouringFilesStayHidden() throws IOException {
        Path node = fixture.home.resolve(".nvm/versions/node/v22");
        fixture.writeScript(node.resolve("lib/cli.sh"), "echo nvm");
        Files.createSymbolicLink(
                Files.createDirectories(node.resolve("bin")).resolve("from-nvm"), Path.of("../lib/cli.sh"));
        fixture.writeScript(fixture.home.resolve(".rustup/toolchains/stable/rustc"), "echo rustup");
        fixture.writeScript(fixture.home.resolve(".cargo/bin/from-cargo"), "exec ~/.rustup/toolchains/stable/rustc");
        Path maven = fixture.home.resolve(".sdkman/candidates/maven");
        fixture.writeScript(maven.resolve("3.9/bin/from-sdkman"), "echo sdkman");
        Files.createSymbolicLink(maven.resolve("current"), maven.resolve("3.9"));
        fixture.write(fixture.home.resolve("tools/linter/lib/name"), "linked\n");
        fixture.writeScript(fixture.home.resolve("tools/linter/bin/lint"), "cat ~/tools/linter/lib/name");
        Path linked = Files.createSymbolicLink(fixture.home.resolve("tools/latest"), Path.of("linter"))
                .resolve("bin/lint");
        Files.createSymbolicLink(
                Files.createDirectories(fixture.home.resolve(".local/bin")).resolve("from-link"), linked);
        fixture.environment.put(
                "JAVA_HOME",
                fixture.writeScript(fixture.home.resolve("jdk/bin/java"), "echo jdk")
                        .getParent()
                        .getParent()
                        .toString());
        Stream.of(
                        node.resolve("bin"),
                        fixture.home.resolve(".cargo/bin"),
                        maven.resolve("current/bin"),
                        fixture.home.resolve(".local/bin"),
                        fixture.home)
                .forEach(fixture::putOnPath);
        for (String file : List.of(
                ".cargo/credentials.toml",
                ".npmrc",
                ".nvm/versions/node/v22/etc/npmrc",
                ".sdkman/candidates/maven/3.9/conf/settings.xml",
                ".local/share/keyrings/login",
                ".local/bin/notes.txt",
                "tools/linter/licence-key",
                ".ssh/id_ed25519")) {
            fixture.write(fixture.home.resolve(file), "kept-beside");
        }

        String output = fixture.output(
                fixture.bubblewrapVerifier(CONFINED),
                ownBranch(),
                "from-nvm; from-cargo; from-sdkman; from-link; $JAVA_HOME/bin/java; grep -Rl kept-beside ~ || true");

        assertThat(output.lines()).containsExactly("nvm", "rustup", "sdkman", "linked", "jdk");
    }

    @Test
    void gitWorksInABuildAndCannotChangeTheMirror() {
        BuildVerifier verifier = fixture.bubblewrapVerifier(CONFINED);

        assertThat(fixture.output(
                                verifier,
                                ownBranch(),
                                "git status --short; git rev-parse HEAD; git config core.hooksPath hooks; git tag planted; git describe --tags")
                        .lines())
                .containsExactly(fixture.head.value(), "planted");
        assertThat(fixture.output(verifier, ownBranch(), "git tag; git config core.hooksPath || true"))
                .isEmpty();
    }

    @Test
    void anEditThatWasThrownAwayCannotBeReadFromGit() throws IOException {
        fixture.write(fixture.worktree.folder().resolve("leak"), "thrown-away");
        fixture.worktree.captureTree();

        assertThat(fixture.output(
                        fixture.bubblewrapVerifier(CONFINED),
                        fork(7),
                        "git fsck --no-progress; git cat-file --batch-all-objects --batch"))
                .contains(fixture.head.value())
                .doesNotContain("thrown-away");
    }

    @Test
    void registrySettingsReachABuildAndAForkGetsNoSecretByDefault() throws IOException {
        fixture.environment.putAll(Map.of(
                "GOPROXY",
                "http://mirror.invalid:3128",
                "PIP_INDEX_URL",
                "https://user:password@index.invalid",
                "NPM_TOKEN",
                "a-registry-token",
                "NODE_EXTRA_CA_CERTS",
                fixture.write(fixture.home.resolve("company.pem"), "certificate\n")
                        .toString()));
        fixture.write(fixture.home.resolve(".m2/settings.xml"), "mirror\n");
        BuildVerifier verifier = fixture.bubblewrapVerifier(
                passingOn(List.of("NPM_TOKEN"), List.of("STAGE=fork"), List.of("~/.m2/settings.xml")));
        String show =
                "echo $GOPROXY $PIP_INDEX_URL $NPM_TOKEN $STAGE $(cat $NODE_EXTRA_CA_CERTS ~/.m2/settings.xml 2>/dev/null)";

        assertThat(fixture.output(verifier, ownBranch(), show))
                .isEqualTo("http://mirror.invalid:3128 *** certificate mirror");
        assertThat(fixture.output(verifier, fork(7), show)).isEqualTo("http://mirror.invalid:3128 fork certificate");
    }

    @Test
    void anExposedFolderStillContainsTheBuildsOwnCache() throws IOException {
        fixture.write(fixture.home.resolve(".gradle/init.gradle"), "mirror");
        Path operatorsOwn = Files.createDirectories(fixture.home.resolve(".gradle/caches"));

        assertThat(fixture.output(
                        fixture.bubblewrapVerifier(passingOn(List.of(), List.of(), List.of("~/.gradle"))),
                        ownBranch(),
                        "touch ~/.gradle/caches/jar; cat ~/.gradle/init.gradle"))
                .isEqualTo("mirror");
        assertThat(operatorsOwn).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"~/", "/", "~/.reviewloop/mirrors", "~/absent"})
    void theOperatorCannotExposeTheWholeHomeOrTheDataFolder(String file) {
        assertThatThrownBy(() -> fixture.builds(passingOn(List.of(), List.of(), List.of(file))))
                .isInstanceOf(Problem.class)
                .hasMessageStartingWith("reviewloop.verify.files has " + file);
    }

    @ParameterizedTest
    @EnumSource(names = {"CONFINED", "HOST"})
    @EnabledOnOs(OS.LINUX)
    void noProcessOutlivesABuildHoweverItEnds(Mode mode) throws Exception {
        String seconds = "600." + ProcessHandle.current().pid();
        String daemon =
                "(setsid sh -c 'touch started; exec sleep %s' >/dev/null 2>&1 &); until [ -e started ]; do sleep 0.01; done"
                        .formatted(seconds);
        Supplier<List<ProcessHandle>> left = () -> ProcessHandle.allProcesses()
                .filter(process -> process.info().commandLine().orElse("").endsWith("sleep " + seconds))
                .toList();
        BuildVerifier verifier = fixture.bubblewrapVerifier(BuildFixture.policy(mode));
        BuildVerifier shortTimeout = fixture.verifier(BuildFixture.policy("mode=" + mode, "timeout=400ms"));

        assertThat(fixture.run(verifier, ownBranch(), daemon).passed()).isTrue();
        LoopHandle.eventually(() -> assertThat(left.get()).isEmpty());

        assertThat(fixture.run(shortTimeout, ownBranch(), daemon + "; sleep " + seconds + "; true"))
                .asString()
                .contains("Stopped after 400 ms");
        LoopHandle.eventually(() -> assertThat(left.get()).isEmpty());

        var build =
                new FutureTask<>(() -> fixture.run(verifier, ownBranch(), daemon + "; sleep " + seconds + "; true"));
        var thread = new Thread(build);
        thread.start();
        LoopHandle.eventually(() -> assertThat(left.get()).hasSize(2));
        thread.interrupt();
        assertThatThrownBy(build::get).hasCauseInstanceOf(CancellationException.class);
        LoopHandle.eventually(() -> assertThat(left.get()).isEmpty());
    }
}
