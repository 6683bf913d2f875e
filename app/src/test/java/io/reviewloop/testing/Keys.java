package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.workspace.Program;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Real signing keys. Without the program that makes one, a test skips, except in CI. */
public final class Keys {
    private Keys() {}

    /** The private key's file. The public one lies beside it. */
    public static Path ssh(Path folder, String passphrase) throws IOException {
        run(folder, "ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", "key");
        return folder.resolve("key");
    }

    public static String publicHalf(Path key) throws IOException {
        return Files.readString(Path.of(key + ".pub"));
    }

    /** Runs a program to its end, with the folder as gpg's home, and gives all that it printed. */
    public static String run(Path folder, String... command) throws IOException {
        Map<String, String> environment = Map.of(
                "PATH",
                System.getenv("PATH"),
                "HOME",
                folder.toString(),
                "GNUPGHOME",
                folder.toString(),
                "LC_ALL",
                "C");
        Program.Result result;
        try {
            result = new Program(List.of(command), folder, environment, LoopHandle.PATIENCE, 65_536).runLogged();
        } catch (IOException e) {
            assumeTrue(System.getenv("CI") != null, command[0] + " is not installed. .ci/run installs it.");
            throw e;
        }
        assertThat(result.succeeded()).as(result.out().text()).isTrue();
        return result.out().text();
    }
}
