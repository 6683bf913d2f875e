package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.DataFolder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Optional;
import java.util.function.Function;

/** The operator's saved answer to whether a repository's own branches may build on a machine that cannot confine them. */
public record HostBuildConsent(Path dataFolder) {
    static final String FILE = "build-on-host";

    public boolean isGiven() {
        return HostMachine.readOrEmpty(file()).strip().equals("yes");
    }

    /** Gives a temporary service the same answer. */
    public void copyTo(Path otherDataFolder) {
        if (isGiven()) {
            DataFolder.writePrivateFile(otherDataFolder.resolve(FILE), "yes\n");
        }
    }

    /** Asks the operator unless an answer is saved. If nobody answers, the next start asks again. */
    public void askOnce(String confinementProblem, Function<String, Optional<Boolean>> ask) {
        if (Files.exists(file())) {
            return;
        }
        Optional<Boolean> answer = ask.apply("""
                Builds cannot be confined on this machine: %s
                ReviewLoop can build a repository's own branches here all the same, as your user, with access to your files and
                network. If it does not, the pull request's checks judge each fix. A fork's code is never built unconfined.
                Your answer is saved in %s. Delete that file to be asked again.
                Build the repository's own branches on this machine?""".formatted(confinementProblem, file()));
        try {
            if (answer.isPresent()) {
                Files.writeString(file(), answer.get() ? "yes\n" : "no\n");
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private Path file() {
        return dataFolder.resolve(FILE);
    }
}
