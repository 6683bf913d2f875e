package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import io.reviewloop.platform.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

/** Generates real signing keys. If the program that generates them is missing, the test is skipped, except in CI. */
public final class TestSigningKeys {
    private TestSigningKeys() {}

    /** Returns the private key's file. The public key is next to it. */
    public static Path generateSshKey(Path folder, String passphrase) throws IOException {
        run(folder, "ssh-keygen", "-q", "-t", "ed25519", "-a", "1", "-N", passphrase, "-f", "key");
        return folder.resolve("key");
    }

    public static String readPublicKey(Path key) throws IOException {
        return Files.readString(Path.of(key + ".pub"));
    }

    /** Runs a program with the folder as gpg's home, and returns all its output. */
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
        ChildProcess.Result result;
        try {
            result = new ChildProcess(List.of(command), folder, environment, LoopHandle.TIMEOUT, 65_536)
                    .runWithMergedOutput();
        } catch (IOException e) {
            assumeTrue(System.getenv("CI") != null, command[0] + " is not installed. .ci/run installs it.");
            throw e;
        }
        assertThat(result.succeeded()).as(result.out().text()).isTrue();
        return result.out().text();
    }
}
