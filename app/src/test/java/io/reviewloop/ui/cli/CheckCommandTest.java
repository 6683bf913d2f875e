package io.reviewloop.ui.cli;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.testing.TestTerminal;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class CheckCommandTest {
    @TempDir
    Path folder;

    private TestTerminal.Run check(String file, String content, String... options) throws IOException {
        Path checkout = folder.resolve("my checkout");
        Files.createDirectories(checkout.resolve(file).getParent());
        Files.writeString(checkout.resolve(file), content);
        return new TestTerminal(checkout, folder.resolve("data"))
                .run(Stream.concat(Stream.of("check"), Stream.of(options)).toArray());
    }

    @Test
    void aFaultInTheFileFailsWithItsLineAndTheRemedy() throws IOException {
        assertThat(check(".github/reviewloop.yml", "verfy: make\n").exits(1).out())
                .contains("line 1: `verfy` is not a known key", "Did you mean `verify`?");
    }

    @Test
    void aCommandWhoseFolderDoesNotExistIsAWarning() throws IOException {
        assertThat(check(
                                ".github/reviewloop.yml",
                                "verify: {run: make, working-directory: wbe}",
                                "--reviewloop.verify.mode=host")
                        .exits(0)
                        .out())
                .contains("`make (in wbe)` covers no file");
    }

    @ParameterizedTest
    @ValueSource(strings = {".github/ReviewLoop.yml", ".reviewloop.yml", ".github/reviewloop.yml.txt"})
    void aMisnamedFileAndTheLackOfCommandsAreWarnings(String name) throws IOException {
        assertThat(check(name, "verify: make\n", "--reviewloop.verify.mode=host")
                        .exits(0)
                        .out())
                .contains(name + " is not read", "pushed unverified");
    }

    @Test
    void theCommandsArePrintedAndRunOnlyOnRequestAndOnACopy() throws IOException {
        String file = "verify: [{run: touch ran, working-directory: .github}, no-such-tool]\n";

        assertThat(check(".github/reviewloop.yml", file).exits(0).out())
                .contains("touch ran", "Test in .github, from .github/reviewloop.yml")
                .doesNotContain("passed");
        assertThat(check(".github/reviewloop.yml", file, "--run", "--reviewloop.verify.mode=host")
                        .exits(1)
                        .out())
                .contains("`touch ran (in .github)` passed", "Install no-such-tool.");
        assertThat(check(".github/reviewloop.yml", file, "--run", "--reviewloop.verify.mode=ci")
                        .exits(1)
                        .out())
                .contains("were not run");
        assertThat(folder.resolve("my checkout/.github/ran")).doesNotExist();
    }
}
