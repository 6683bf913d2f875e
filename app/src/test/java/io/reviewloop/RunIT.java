package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.Sandbox;
import io.reviewloop.sandbox.ServiceProcess;
import io.reviewloop.testing.ServiceNode;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Clock;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests {@code reviewloop run} from the jar, as a process with its own temporary service. */
@Tag("packaged-jar")
class RunIT {
    private static final Path JAR = Path.of("target/reviewloop.jar");

    @TempDir
    Path folder;

    @Test
    void aRunConvergesAndLeavesNothingBehind() throws Exception {
        try (var github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT)) {
            var pr = github.createRepository("harbour/ferry", Map.of("README.md", "Ferry\n"))
                    .openPullRequest("Edit", Map.of("a.txt", "a\n"));
            Path temporary = Files.createDirectories(folder.resolve("tmp"));
            Path data = folder.resolve("data");
            var environment = Map.of(
                    "JDK_JAVA_OPTIONS",
                    ServiceNode.QUICK_START + " -Djava.io.tmpdir=" + temporary,
                    "TMPDIR",
                    temporary.toString(),
                    "GITHUB_TOKEN",
                    Sandbox.TOKEN,
                    "REVIEWLOOP_DATA_DIR",
                    data.toString(),
                    "REVIEWLOOP_GITHUB_URL",
                    github.url(),
                    "REVIEWLOOP_POLL_INTERVAL",
                    "200ms");
            var arguments = List.of("run", pr.url(), "--spring.datasource.url=not-a-database");

            try (var run = new ServiceProcess(JAR, arguments, environment, line -> {})) {
                assertThat(run.awaitExit()).as(run.output()).isZero();
            }

            assertThat(pr.copilot().requests()).isEqualTo(1);
            assertThat(temporary).isEmptyDirectory();
            assertThat(data).doesNotExist();
        }
    }
}
