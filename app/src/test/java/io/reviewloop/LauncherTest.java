package io.reviewloop;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs the launcher and {@code app/unpack} in a made-up checkout, with a script in place of Java. */
@DisabledOnOs(OS.WINDOWS)
class LauncherTest {
    /** It prints the jar that it is to run and its last argument, and {@code serve} stays until its input ends. */
    private static final String JAVA = """
            #!/bin/sh
            for word; do
              case $previous in -jar) jar=$word ;; esac
              case $word in -XX:SharedArchiveFile=*) archive=${word#*=} ;; esac
              previous=$word
            done
            case $* in
              *-Djarmode=tools*) cp "$jar" "$word/reviewloop.jar" ;;
              *StartupTraining*) env ;;
              *-Xshare:dump*) [ ! -e "$0.fails" ] && : >"$archive" ;;
              *) echo "$jar"; echo "$word"; if [ "$word" = serve ]; then cat; fi ;;
            esac
            """;

    private static final String PREPARING = "Preparing this build";

    private record Call(Path jar, String argument, String errors) {}

    @TempDir
    Path folder;

    private Path root;
    private Path jar;
    private Path javaHome;

    @BeforeEach
    void createBuiltCheckout() throws IOException {
        root = folder.toRealPath().resolve("my checkout");
        jar = root.resolve("app/target/reviewloop.jar");
        for (Path built : List.of(jar, root.resolve("sandbox/target/sandbox-demo.jar"))) {
            Files.createDirectories(built.getParent());
            Files.writeString(built, "first build");
        }
        for (String script : List.of("reviewloop", "app/unpack")) {
            Files.copy(Path.of("..", script), root.resolve(script), COPY_ATTRIBUTES);
        }
        javaHome = installJava("my jdk");
    }

    @Test
    void aBuildIsUnpackedOnceWithoutThePersonsSettings() throws Exception {
        Call first = call("two words");
        Call second = call("list");

        assertThat(first.errors()).contains(PREPARING);
        assertThat(first.argument()).isEqualTo("two words");
        assertThat(first.jar()).isNotEqualTo(jar).hasContent("first build");
        assertThat(first.jar().resolveSibling("log"))
                .content()
                .contains("PATH=")
                .doesNotContain("the-persons-token");
        assertThat(second.errors()).doesNotContain(PREPARING);
        assertThat(second.jar()).isEqualTo(first.jar());
    }

    @Test
    void anOldCopyStaysForAsLongAsAServiceRunsFromIt() throws Exception {
        Process service = start("serve");
        try {
            Path serving = Path.of(service.inputReader().readLine());

            rebuild("second build");
            Path second = call("list").jar();
            assertThat(second).hasContent("second build");

            rebuild("third build");
            assertThat(call("list").jar()).hasContent("third build");
            assertThat(serving).hasContent("first build");
            assertThat(second.getParent()).doesNotExist();
        } finally {
            service.getOutputStream().close();
            service.waitFor();
        }
    }

    @Test
    void eachJavaHasItsOwnCopyAndAnUpdatedJavaGetsANewOne() throws Exception {
        Path first = call("list").jar();
        javaHome = installJava("another jdk");
        Path other = call("list").jar();
        moveTime(javaHome.resolve("bin/java"), Duration.ofDays(-1));

        assertThat(List.of(first, other, call("list").jar())).doesNotHaveDuplicates();
        assertThat(first).exists();
    }

    @Test
    void aCallRunsTheJarWhileAnotherUnpacksItButNotAfterThatOneWasKilled() throws Exception {
        Path lock = Files.createDirectory(root.resolve("app/target/unpacked.lock"));
        assertThat(call("list").jar()).isEqualTo(jar);

        moveTime(lock, Duration.ofHours(-1));
        assertThat(call("list").jar()).isNotEqualTo(jar);
        assertThat(lock).doesNotExist();
    }

    @Test
    void theJarRunsIfNoCopyCanBeWritten() throws Exception {
        // Permissions would not stop root.
        Files.createFile(root.resolve("app/target/unpacked"));

        Call call = call("list");

        assertThat(call.jar()).isEqualTo(jar);
        assertThat(call.errors()).isEmpty();
    }

    @Test
    void aFailedArchiveIsReportedOnceAndTheJarRuns() throws Exception {
        Files.createFile(javaHome.resolve("bin/java.fails"));

        Call first = call("list");
        Call second = call("list");

        assertThat(first.errors()).contains("That failed", "/log");
        assertThat(second.errors()).isEmpty();
        assertThat(List.of(first.jar(), second.jar())).containsOnly(jar);
    }

    private Path installJava(String name) throws IOException {
        Path bin = Files.createDirectories(folder.resolve(name).resolve("bin"));
        assertThat(Files.writeString(bin.resolve("java"), JAVA).toFile().setExecutable(true))
                .isTrue();
        return bin.getParent();
    }

    private void rebuild(String content) throws IOException {
        Instant last = Files.getLastModifiedTime(jar).toInstant();
        Files.setLastModifiedTime(Files.writeString(jar, content), FileTime.from(last.plusSeconds(60)));
    }

    private static void moveTime(Path file, Duration by) throws IOException {
        Files.setLastModifiedTime(
                file, FileTime.from(Files.getLastModifiedTime(file).toInstant().plus(by)));
    }

    private Process start(String argument) throws IOException {
        var launcher = new ProcessBuilder("sh", root.resolve("reviewloop").toString(), argument);
        launcher.environment().put("JAVA_HOME", javaHome.toString());
        launcher.environment().put("GITHUB_TOKEN", "the-persons-token");
        return launcher.start();
    }

    private Call call(String argument) throws Exception {
        Process process = start(argument);
        List<String> lines = process.inputReader().lines().toList();
        // The made-up checkout has no sources, which the search for changed ones reports.
        String errors = new String(process.getErrorStream().readAllBytes(), UTF_8).replaceAll("(?m)^find: .*\n", "");
        assertThat(process.waitFor()).as(errors).isZero();
        assertThat(lines).hasSize(2);
        return new Call(Path.of(lines.get(0)), lines.get(1), errors);
    }
}
