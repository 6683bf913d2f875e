package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.build.BuildLog;
import java.io.IOException;
import java.time.Duration;
import java.util.List;

/** Runs the commands of one build. Closing the shell kills any processes that they left running. */
public interface BuildShell extends AutoCloseable {
    int OUTPUT_CAP = BuildLog.MAX_CHARACTERS;

    /** Uses -e, so that a command of several lines fails at its first failing line. */
    static List<String> invocation(String command) {
        return List.of("sh", "-ec", command);
    }

    ChildProcess.Result run(String command, Duration timeout) throws IOException;

    @Override
    void close();
}
