package io.reviewloop.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.sandbox.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The Copilot CLI that .ci/run installs. One on the PATH could be signed in, and is never used. */
public final class InstalledCopilot {
    static final Path FOLDER = Path.of("../target/copilot-cli").toAbsolutePath().normalize();

    private InstalledCopilot() {}

    /** Skips the test where it is not installed. */
    static Path program() {
        Path program = FOLDER.resolve("node_modules/.bin/copilot");
        assumeTrue(
                Files.exists(program) || System.getenv("CI") != null,
                "Copilot CLI is not installed. .ci/run installs it, with npm.");
        return program;
    }

    /** Settings that have the service use it with this model and nothing else. */
    public static List<String> settingsFor(ScriptedModel model) {

        // The CLI unpacks itself into its cache, once.
        String home = ",HOME=%1$s/home,XDG_CACHE_HOME=%1$s/home/.cache".formatted(FOLDER);
        return List.of(
                "reviewloop.worker.command=",
                "reviewloop.worker.copilot.program=" + program(),
                "reviewloop.worker.env=" + String.join(",", model.environment()) + home);
    }
}
