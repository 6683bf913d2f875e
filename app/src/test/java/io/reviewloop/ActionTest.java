package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.ActionStep;
import io.reviewloop.testing.LoopHandle;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.yaml.snakeyaml.Yaml;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** The GitHub Action's files, and the steps that need no jar. {@link RunIT} runs the last step against the sandbox. */
@EnabledOnOs(OS.LINUX)
class ActionTest {

    @TempDir
    Path folder;

    private ActionStep step;

    @BeforeEach
    void setUpJob() throws IOException {
        step = new ActionStep(folder);
        step.environment.putAll(Map.of(
                "INPUT_TOKEN", "ghs_of-an-app",
                "JOB_TOKEN", "ghs_of-the-job",
                "EVENT_PULL_REQUEST", "1",
                "EVENT_HEAD_REPOSITORY", "harbour/ferry",
                "GITHUB_SERVER_URL", "http://127.0.0.1"));
    }

    private static JsonNode yaml(String file) throws IOException {
        Object content = new Yaml().load(Files.readString(Path.of("..", file)));
        return JsonMapper.shared()
                .valueToTree(((Map<?, ?>) content)
                        .entrySet().stream()
                                .collect(Collectors.toMap(
                                        entry -> String.valueOf(entry.getKey()), Map.Entry::getValue)));
    }

    @Test
    void noExpressionReachesAShellAndTheExampleUsesOnlyRealInputs() throws IOException {
        JsonNode action = yaml("action.yml");
        JsonNode job = yaml("docs/example-workflow.yml").at("/jobs/reviewloop");

        assertThat(action.findValues("run"))
                .hasSize(4)
                .noneMatch(command -> command.asString().contains("${{"));
        assertThat(job.findValues("run")).isEmpty();
        assertThat(action.path("inputs").propertyNames())
                .containsAll(job.at("/steps/0/with").propertyNames());
        assertThat(job.at("/concurrency/group").asString()).contains("pull_request.number");
        assertThat(Files.readString(Path.of("../docs/action.md")))
                .contains(Stream.of("inputs", "outputs")
                        .flatMap(part -> action.path(part).propertyNames().stream())
                        .map("`%s`"::formatted)
                        .toList());
    }

    @Test
    void anAppsInstallationTokenIsAccepted() throws IOException {
        assertThat(step.run("check")).isZero();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            INPUT_TOKEN           | ghs_of-the-job                       | own GITHUB_TOKEN, and a push made with it starts no checks
            INPUT_TOKEN           | ''                                   | There is no token
            INPUT_APP_CLIENT_ID   | Iv23                                 | Set both
            EVENT_HEAD_REPOSITORY | stranger/ferry                       | refuses forks
            EVENT_HEAD_REPOSITORY | ''                                   | refuses forks
            INPUT_PULL_REQUEST    | other/repository#1                   | no pull request number
            INPUT_SETTINGS        | --renew                              | Line 1 of settings is not a setting
            INPUT_SETTINGS        | reviewloop.verify.mode=host          | switches confinement off
            INPUT_SETTINGS        | reviewloop.worker.confined=false     | switches confinement off
            """)
    void aWrongJobIsRefusedWithTheReason(String variable, String value, String reason) throws IOException {
        step.environment.put(variable, value);

        assertThat(step.run("check")).isEqualTo(1);
        assertThat(step.log()).startsWith("::error").contains(reason).doesNotContain("ghs_");
        assertThat(step.summary()).contains(reason);
    }

    @ParameterizedTest
    @CsvSource({"X64, reviewloop-linux.jar", "ARM64, reviewloop-linux-arm64.jar"})
    void aReleasesJarIsUsedOnlyIfItMatchesItsChecksum(String architecture, String asset) throws IOException {
        Path release = Files.createDirectories(folder.resolve("releases/v1.2.3"));
        Path jar = Files.writeString(release.resolve(asset), "abc");
        Files.writeString(
                release.resolve("SHA256SUMS"),
                "ba7816bf8f01cfea414140de5dae2223b00361a396177a9cb410ff61f20015ad  " + asset + "\n");
        step.environment.put("RUNNER_ARCH", architecture);
        step.environment.putAll(Map.of("ACTION_REF", "v1.2.3", "RELEASES_URL", "file://" + release.getParent()));

        assertThat(step.run("install")).as(step.log()).isZero();
        assertThat(Path.of(step.outputs().get(0).substring("jar=".length()))).hasContent("abc");

        Files.writeString(jar, "changed");
        assertThat(step.run("install")).isEqualTo(1);
        assertThat(step.log()).contains("does not match its checksum");
    }

    @Test
    void aCancelledJobLetsTheRunEndBeforeCommandsAreReadAgain() throws IOException {
        Path home = Files.createDirectories(folder.resolve("jdk/bin")).getParent();
        Files.writeString(home.resolve("release"), "JAVA_VERSION=\"17\"\n");
        Path java = Files.writeString(home.resolve("bin/java"), """
                #!/bin/sh
                trap 'echo released; exit 143' TERM
                echo running
                while :; do sleep 0.05; done
                """);
        assertThat(java.toFile().setExecutable(true)).isTrue();
        step.environment.putAll(Map.of("JAVA_HOME", home.toString(), "JAR", "unused"));
        Process script = step.start("run");
        LoopHandle.eventually(() -> assertThat(step.log()).contains("running"));

        script.destroy();

        assertThat(script.onExit().join().exitValue()).isEqualTo(1);
        assertThat(step.log()).matches("(?s)::stop-commands::(\\w{32})\nrunning\nreleased\n\n::\\1::\n::error.*");
        assertThat(step.outputs()).containsExactly("exit-code=143");
    }
}
