package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.build.BuildContext;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A way to confine a build. */
interface BuildConfiner {
    /** This kind of confinement does not work on this machine. The message is a sentence that says why. */
    final class UnavailableException extends Exception {
        UnavailableException(String message) {
            super(message);
        }
    }

    /** Runs one command, and leaves none of its processes behind. */
    ProcessReport run(BuildContext build, Path cache, String command, Duration timeout) throws IOException;

    /** Runs a program that tests whether the confinement works, and returns its output. */
    static String runProbe(String toolName, ChildProcess trial) throws UnavailableException {
        try {
            ChildProcess.Result result = trial.run(new byte[0]);
            if (!result.succeeded()) {
                String reason = result.timedOut()
                        ? "it did not answer"
                        : TextFormat.truncate(TextFormat.oneLine(result.err().text()), 200);
                throw new UnavailableException(
                        TextFormat.asSentence("%s does not work here: %s".formatted(toolName, reason)));
            }
            return result.out().text();
        } catch (IOException e) {
            throw new UnavailableException("%s cannot be started: %s.".formatted(toolName, e.getMessage()));
        }
    }
}
