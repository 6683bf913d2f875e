package io.reviewloop.platform.process;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.function.Predicate;

/** Passes output on, and gives each line to a predicate until that returns false. Overlong lines are split. */
final class LineWatchingOutputStream extends OutputStream {
    private final ProcessOutput output;
    private final int maxLineBytes;
    private final Predicate<String> shouldContinue;
    private final Runnable stop;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean stopped;

    LineWatchingOutputStream(ProcessOutput output, int maxLineBytes, Predicate<String> shouldContinue, Runnable stop) {
        this.output = output;
        this.maxLineBytes = maxLineBytes;
        this.shouldContinue = shouldContinue;
        this.stop = stop;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public void write(byte[] bytes, int offset, int length) {
        output.write(bytes, offset, length);
        for (int i = offset; i < offset + length; i++) {
            if (bytes[i] != '\n') {
                line.write(bytes[i]);
            }
            if (bytes[i] == '\n' || line.size() >= maxLineBytes) {
                endLine();
            }
        }
    }

    @Override
    public void close() {
        if (line.size() > 0) {
            endLine();
        }
    }

    private void endLine() {
        if (!stopped && !shouldContinue.test(line.toString(UTF_8))) {
            stopped = true;
            stop.run();
        }
        line.reset();
    }
}
