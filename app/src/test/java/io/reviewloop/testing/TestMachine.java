package io.reviewloop.testing;

import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.startup.SettingsTest;
import io.reviewloop.workspace.build.VerifySettings;
import io.reviewloop.workspace.confinement.BuildLauncher;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;
import org.springframework.util.FileSystemUtils;
import org.springframework.util.function.SingletonSupplier;

/** Detects whether the machine that runs the tests can confine processes. */
public final class TestMachine {
    private static final Supplier<List<String>> CONFINEMENT_OBSTACLES = SingletonSupplier.of(TestMachine::probe);

    private TestMachine() {}

    public static HostMachine withDataFolder(Path folder) {
        return new HostMachine(System.getenv(), Path.of(System.getProperty("user.home")), folder, List.of(), null);
    }

    /** Skips the test if bubblewrap does not work. In CI the test is not skipped, so it fails. */
    public static void assumeBubblewrap() {
        assumeTrue(
                CONFINEMENT_OBSTACLES.get().isEmpty() || System.getenv("CI") != null,
                "This test needs a bubblewrap that works: " + CONFINEMENT_OBSTACLES.get());
    }

    /**
     * Returns settings for tests that are not about confinement. To save time, the scripted worker is not confined, and
     * builds of harbour/* get no network. Without bubblewrap, builds run on the host.
     */
    public static List<String> portableSettings() {
        return CONFINEMENT_OBSTACLES.get().isEmpty()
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
            var builds =
                    new BuildLauncher(withDataFolder(folder), verify::policyFor, verify.policies(), any -> false, 0);
            FileSystemUtils.deleteRecursively(folder);
            return builds.confinementProblems();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
