package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.function.Predicate;

/** Passes output on, and shows each line to a watcher, until that has seen enough. A line is cut at {@code longest} bytes. */
final class WatchedLines extends OutputStream {
    private final Output output;
    private final int longest;
    private final Predicate<String> goOn;
    private final Runnable stop;
    private final ByteArrayOutputStream line = new ByteArrayOutputStream();
    private boolean stopped;

    WatchedLines(Output output, int longest, Predicate<String> goOn, Runnable stop) {
        this.output = output;
        this.longest = longest;
        this.goOn = goOn;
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
            if (bytes[i] == '\n' || line.size() >= longest) {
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
        if (!stopped && !goOn.test(line.toString(UTF_8))) {
            stopped = true;
            stop.run();
        }
        line.reset();
    }
}
