package io.reviewloop.workspace;

import io.reviewloop.model.Prose;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;

/** A way to confine a build. */
interface Enclosure {
    /** This machine cannot confine in that way. The message says why, in a sentence. */
    final class Unavailable extends Exception {
        Unavailable(String message) {
            super(message);
        }
    }

    /** Runs one command, and leaves none of its processes behind. */
    RunReport run(Build build, Path cache, String command, Duration timeout) throws IOException;

    /** Runs a program that tries the enclosure out, and gives its output. */
    static String attempt(String what, Program trial) throws Unavailable {
        try {
            Program.Result result = trial.run(new byte[0]);
            if (!result.succeeded()) {
                String said = result.timedOut()
                        ? "it did not answer"
                        : Prose.clip(Prose.oneLine(result.err().text()), 200);
                throw new Unavailable(Prose.sentence("%s does not work here: %s".formatted(what, said)));
            }
            return result.out().text();
        } catch (IOException e) {
            throw new Unavailable("%s cannot be started: %s.".formatted(what, e.getMessage()));
        }
    }
}
