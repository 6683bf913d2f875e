package io.reviewloop;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.io.TempDir;

/** Runs {@code app/unpack} with the real Java and jar. The script itself ignores a failed training run. */
@Tag("packaged-jar")
@DisabledOnOs(OS.WINDOWS)
class UnpackIT {
    @TempDir
    Path folder;

    @Test
    void theTrainingRunServesAndListsAndThenEnds() throws IOException {
        Path log = folder.resolve("log");
        Path copy = Files.createDirectory(folder.resolve("my copy"));
        Process unpack = new ProcessBuilder(
                        "sh",
                        "unpack",
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        Path.of("target/reviewloop.jar").toAbsolutePath().toString(),
                        copy.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(unpack.onExit()).succeedsWithin(Duration.ofMinutes(3));
        } finally {
            unpack.descendants().forEach(ProcessHandle::destroy);
        }

        assertThat(unpack.exitValue()).as(() -> contentOf(log.toFile())).isZero();
        assertThat(log)
                .content()
                .contains("ReviewLoop is ready", "Usage: reviewloop run", "Stopping.")
                .doesNotContain("ended early");
        assertThat(copy.resolve("classes.jsa")).isNotEmptyFile();
        assertThat(copy.resolve("postgres")).isNotEmptyDirectory();
    }
}
