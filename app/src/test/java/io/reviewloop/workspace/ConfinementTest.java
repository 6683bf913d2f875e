package io.reviewloop.workspace;

import static io.reviewloop.workspace.BuildRig.CONFINED;
import static io.reviewloop.workspace.BuildRig.fork;
import static io.reviewloop.workspace.BuildRig.ownBranch;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.model.BuildPolicy;
import io.reviewloop.model.BuildPolicy.Mode;
import io.reviewloop.model.Problem;
import io.reviewloop.testing.LoopHandle;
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

/** Real bubblewrap, on a machine that the test makes up. */
class ConfinementTest extends OnABuildRig {

    private static BuildPolicy passingOn(List<String> env, List<String> forkEnv, List<String> files) {
        return BuildRig.policy(
                "env=" + String.join(",", env),
                "fork-env=" + String.join(",", forkEnv),
                "files=" + String.join(",", files));
    }

    @Test
    void aBuildCannotReachTheServicesTokens() throws Exception {
        String marked = "kept-from-builds";
        rig.environment.putAll(
                Map.of("GH_TOKEN", marked, "REVIEWLOOP_API_TOKEN", marked, "COPILOT_GITHUB_TOKEN", marked));
        Path toolchain = rig.folder.resolve("opt");
        rig.environment.put("JAVA_HOME", toolchain.toString());
        rig.settingsFiles.add(rig.write(toolchain.resolve("application.yml"), marked));
        List<Path> files = List.of(
                rig.write(rig.data.resolve("api-token"), marked),
                rig.write(rig.home.resolve(".config/gh/hosts.yml"), marked),
                rig.write(rig.folder.resolve("service.env"), marked),
                rig.settingsFiles.get(0));
        var other = new ProcessBuilder("sleep", "600");
        other.environment().put("GITHUB_TOKEN", marked);
        Process service = other.start();
        try {
            String look = "env; cat /proc/self/environ /proc/%d/environ %s || true"
                    .formatted(
                            service.pid(), files.stream().map("'%s'"::formatted).collect(joining(" ")));
            Verifier confined = rig.bubblewrap(CONFINED);

            assertThat(rig.output(confined, ownBranch(), look))
                    .contains("PATH=")
                    .doesNotContain(marked, "***");
            assertThat(rig.output(confined, ownBranch(), "cat /proc/[0-9]*/comm")
                            .lines())
                    .isSubsetOf("sh", "cat", "java");
            assertThat(rig.output(
                                    rig.verifier(BuildRig.policy(Mode.HOST)),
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
    void itWritesOnlyTheWorktreeAndFoldersOfItsOwn() {
        String writable = rig.output(
                rig.bubblewrap(CONFINED),
                ownBranch(),
                "for place in . /tmp ~ / /usr /etc; do if touch $place/left 2>/dev/null; then echo $place; fi; done");

        assertThat(writable.lines()).containsExactly(".", "/tmp", rig.home.toString());
        assertThat(rig.home.resolve("left")).doesNotExist();
    }

    @Test
    void toolchainsInTheHomeWorkWithoutWhatLiesBesideThem() throws IOException {
        Path node = rig.home.resolve(".nvm/versions/node/v22");
        rig.script(node.resolve("lib/cli.sh"), "echo nvm");
        Files.createSymbolicLink(
                Files.createDirectories(node.resolve("bin")).resolve("from-nvm"), Path.of("../lib/cli.sh"));
        rig.script(rig.home.resolve(".rustup/toolchains/stable/rustc"), "echo rustup");
        rig.script(rig.home.resolve(".cargo/bin/from-cargo"), "exec ~/.rustup/toolchains/stable/rustc");
        Path maven = rig.home.resolve(".sdkman/candidates/maven");
        rig.script(maven.resolve("3.9/bin/from-sdkman"), "echo sdkman");
        Files.createSymbolicLink(maven.resolve("current"), maven.resolve("3.9"));
        rig.write(rig.home.resolve("tools/linter/lib/name"), "linked\n");
        rig.script(rig.home.resolve("tools/linter/bin/lint"), "cat ~/tools/linter/lib/name");
        Path linked = Files.createSymbolicLink(rig.home.resolve("tools/latest"), Path.of("linter"))
                .resolve("bin/lint");
        Files.createSymbolicLink(
                Files.createDirectories(rig.home.resolve(".local/bin")).resolve("from-link"), linked);
        rig.environment.put(
                "JAVA_HOME",
                rig.script(rig.home.resolve("jdk/bin/java"), "echo jdk")
                        .getParent()
                        .getParent()
                        .toString());
        Stream.of(
                        node.resolve("bin"),
                        rig.home.resolve(".cargo/bin"),
                        maven.resolve("current/bin"),
                        rig.home.resolve(".local/bin"),
                        rig.home)
                .forEach(rig::putOnPath);
        for (String file : List.of(
                ".cargo/credentials.toml",
                ".npmrc",
                ".nvm/versions/node/v22/etc/npmrc",
                ".sdkman/candidates/maven/3.9/conf/settings.xml",
                ".local/share/keyrings/login",
                ".local/bin/notes.txt",
                "tools/linter/licence-key",
                ".ssh/id_ed25519")) {
            rig.write(rig.home.resolve(file), "kept-beside");
        }

        String output = rig.output(
                rig.bubblewrap(CONFINED),
                ownBranch(),
                "from-nvm; from-cargo; from-sdkman; from-link; $JAVA_HOME/bin/java; grep -Rl kept-beside ~ || true");

        assertThat(output.lines()).containsExactly("nvm", "rustup", "sdkman", "linked", "jdk");
    }

    @Test
    void gitAnswersAndCannotChangeTheMirror() {
        Verifier verifier = rig.bubblewrap(CONFINED);

        assertThat(rig.output(
                                verifier,
                                ownBranch(),
                                "git status --short; git rev-parse HEAD; git config core.hooksPath hooks; git tag planted; git describe --tags")
                        .lines())
                .containsExactly(rig.head.value(), "planted");
        assertThat(rig.output(verifier, ownBranch(), "git tag; git config core.hooksPath || true"))
                .isEmpty();
    }

    @Test
    void anEditThatWasThrownAwayCannotBeReadFromGit() throws IOException {
        rig.write(rig.worktree.folder().resolve("leak"), "thrown-away");
        rig.worktree.capture();

        assertThat(rig.output(
                        rig.bubblewrap(CONFINED),
                        fork(7),
                        "git fsck --no-progress; git cat-file --batch-all-objects --batch"))
                .contains(rig.head.value())
                .doesNotContain("thrown-away");
    }

    @Test
    void theWayToTheRegistriesGetsInAndAForkGetsNoSecretUnasked() throws IOException {
        rig.environment.putAll(Map.of(
                "GOPROXY",
                "http://mirror.invalid:3128",
                "PIP_INDEX_URL",
                "https://user:password@index.invalid",
                "NPM_TOKEN",
                "a-registry-token",
                "NODE_EXTRA_CA_CERTS",
                rig.write(rig.home.resolve("company.pem"), "certificate\n").toString()));
        rig.write(rig.home.resolve(".m2/settings.xml"), "mirror\n");
        Verifier verifier =
                rig.bubblewrap(passingOn(List.of("NPM_TOKEN"), List.of("STAGE=fork"), List.of("~/.m2/settings.xml")));
        String show =
                "echo $GOPROXY $PIP_INDEX_URL $NPM_TOKEN $STAGE $(cat $NODE_EXTRA_CA_CERTS ~/.m2/settings.xml 2>/dev/null)";

        assertThat(rig.output(verifier, ownBranch(), show))
                .isEqualTo("http://mirror.invalid:3128 *** certificate mirror");
        assertThat(rig.output(verifier, fork(7), show)).isEqualTo("http://mirror.invalid:3128 fork certificate");
    }

    @Test
    void aFolderThatIsPassedOnStillHasTheCacheInIt() throws IOException {
        rig.write(rig.home.resolve(".gradle/init.gradle"), "mirror");
        Path operatorsOwn = Files.createDirectories(rig.home.resolve(".gradle/caches"));

        assertThat(rig.output(
                        rig.bubblewrap(passingOn(List.of(), List.of(), List.of("~/.gradle"))),
                        ownBranch(),
                        "touch ~/.gradle/caches/jar; cat ~/.gradle/init.gradle"))
                .isEqualTo("mirror");
        assertThat(operatorsOwn).isEmptyDirectory();
    }

    @ParameterizedTest
    @ValueSource(strings = {"~/", "/", "~/.reviewloop/mirrors", "~/absent"})
    void theOperatorCannotShowTheWholeHomeOrTheDataFolder(String file) {
        assertThatThrownBy(() -> rig.builds(passingOn(List.of(), List.of(), List.of(file))))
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
        Verifier verifier = rig.bubblewrap(BuildRig.policy(mode));
        Verifier hasty = rig.verifier(BuildRig.policy("mode=" + mode, "timeout=400ms"));

        assertThat(rig.run(verifier, ownBranch(), daemon).passed()).isTrue();
        LoopHandle.eventually(() -> assertThat(left.get()).isEmpty());

        assertThat(rig.run(hasty, ownBranch(), daemon + "; sleep " + seconds + "; true"))
                .asString()
                .contains("Stopped after 400 ms");
        LoopHandle.eventually(() -> assertThat(left.get()).isEmpty());

        var build = new FutureTask<>(() -> rig.run(verifier, ownBranch(), daemon + "; sleep " + seconds + "; true"));
        var thread = new Thread(build);
        thread.start();
        LoopHandle.eventually(() -> assertThat(left.get()).hasSize(2));
        thread.interrupt();
        assertThatThrownBy(build::get).hasCauseInstanceOf(CancellationException.class);
        LoopHandle.eventually(() -> assertThat(left.get()).isEmpty());
    }
}
