package io.reviewloop.workspace;

import io.reviewloop.model.BuildLog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Runs the commands of one build. Closing it ends whatever they have left running. */
interface Shell extends AutoCloseable {
    int OUTPUT_CAP = BuildLog.MOST_CHARACTERS;

    /** With -e, so that a command of several lines fails with its first failing line. */
    static List<String> invocation(String command) {
        return List.of("sh", "-ec", command);
    }

    Program.Result run(String command, Duration timeout) throws IOException;

    @Override
    void close();
}
