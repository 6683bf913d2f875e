package io.reviewloop.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.config.SettingsTest;
import io.reviewloop.config.VerifySettings;
import io.reviewloop.workspace.Builds;
import io.reviewloop.workspace.Machine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.function.SingletonSupplier;

/** What the machine that runs the tests can confine. */
public final class Machines {
    private static final Supplier<List<String>> OBSTACLES = SingletonSupplier.of(Machines::probe);

    private Machines() {}

    public static Machine withDataFolder(Path folder) {
        return new Machine(System.getenv(), Path.of(System.getProperty("user.home")), folder, List.of(), null);
    }

    /** Skips the test where there is no bubblewrap. In CI it goes on, and fails. */
    public static void needsBubblewrap() {
        assumeTrue(
                OBSTACLES.get().isEmpty() || System.getenv("CI") != null,
                "This test needs a bubblewrap that works: " + OBSTACLES.get());
    }

    /**
     * For a service whose tests are about something else. It saves the time that confining the scripted worker, and
     * giving the builds of harbour/* a network, would add to each run. Without bubblewrap, builds run on the host.
     */
    public static List<String> settingsThatRunAnywhere() {
        return OBSTACLES.get().isEmpty()
                ? List.of(
                        "reviewloop.worker.confined=false",
                        "reviewloop.verify.profiles.offline.repositories=harbour/*",
                        "reviewloop.verify.profiles.offline.network=false")
                : List.of("reviewloop.worker.confined=false", "reviewloop.verify.mode=host");
    }

    private static List<String> probe() {
        try {
            Path folder = Files.createTempDirectory("reviewloop-probe");
            VerifySettings verify = SettingsTest.read().verify();
            var builds = new Builds(withDataFolder(folder), verify::policyFor, verify.policies(), any -> false, 0);
            FileSystemUtils.deleteRecursively(folder);
            return builds.obstacles();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
