package io.reviewloop.platform.process;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.testing.LoopHandle;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import org.junit.jupiter.api.Test;

class ChildProcessTest {
    /** What Java returns for a reused id. Waiting for the ids to wrap around would take minutes. */
    private static final class ProcessWithEarlierExit extends Process {
        private final Process real;

        ProcessWithEarlierExit(Process real) {
            this.real = real;
        }

        @Override
        public OutputStream getOutputStream() {
            return OutputStream.nullOutputStream();
        }

        @Override
        public InputStream getInputStream() {
            return InputStream.nullInputStream();
        }

        @Override
        public InputStream getErrorStream() {
            return InputStream.nullInputStream();
        }

        @Override
        public int waitFor() {
            return 0;
        }

        @Override
        public int exitValue() {
            return 0;
        }

        @Override
        public void destroy() {}

        @Override
        public ProcessHandle toHandle() {
            return real.toHandle();
        }
    }

    @Test
    void aRunningProcessThatJavaReportsAsEndedIsStoppedAndIsNoSuccess() throws Exception {
        Process waitingForInput = new ProcessBuilder("git", "stripspace").start();
        ChildProcess.requireOwnExit(waitingForInput);

        assertThatThrownBy(() -> ChildProcess.requireOwnExit(new ProcessWithEarlierExit(waitingForInput)))
                .isInstanceOf(IOException.class)
                .hasMessageContaining("earlier process");

        assertThat(waitingForInput.onExit()).succeedsWithin(LoopHandle.TIMEOUT);
        // Its exit is now its own.
        ChildProcess.requireOwnExit(waitingForInput);
    }
}
