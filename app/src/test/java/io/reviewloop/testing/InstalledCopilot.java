package io.reviewloop.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.sandbox.ScriptedModel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

/** The Copilot CLI that .ci/run installs. A Copilot CLI on the PATH is never used, because it could be signed in. */
public final class InstalledCopilot {
    static final Path FOLDER = Path.of("../target/copilot-cli").toAbsolutePath().normalize();

    private InstalledCopilot() {}

    /** Returns the program's path. If it is not installed, skips the test, except in CI. */
    static Path program() {
        Path program = FOLDER.resolve("node_modules/.bin/copilot");
        assumeTrue(
                Files.exists(program) || System.getenv("CI") != null,
                "Copilot CLI is not installed. .ci/run installs it, with npm.");
        return program;
    }

    /** Returns the settings that make the service use this Copilot CLI, with only the scripted model. */
    public static List<String> settingsFor(ScriptedModel model) {

        // Share one home between runs, so that Copilot CLI unpacks itself into its cache only once.
        String home = ",HOME=%1$s/home,XDG_CACHE_HOME=%1$s/home/.cache".formatted(FOLDER);
        return List.of(
                "reviewloop.worker.command=",
                "reviewloop.worker.copilot.program=" + program(),
                "reviewloop.worker.env=" + String.join(",", model.environment()) + home);
    }
}
