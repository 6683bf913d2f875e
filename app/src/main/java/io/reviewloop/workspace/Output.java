package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Prose;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;

/** Keeps the end of what a program prints, since that is where a log explains its failure. */
public final class Output extends OutputStream {
    private final int cap;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private long total;
    private boolean cutShort;

    Output(int cap) {
        this.cap = cap;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        total += length;
        kept.write(bytes, offset, length);
        if (kept.size() > 2L * cap) {
            byte[] end = bytes();
            kept.reset();
            kept.writeBytes(end);
        }
    }

    synchronized void cutShort() {
        cutShort = true;
    }

    /** Whether reading stopped before the stream's end. */
    synchronized boolean isCutShort() {
        return cutShort;
    }

    public synchronized boolean overflowed() {
        return total > cap;
    }

    public synchronized byte[] bytes() {
        byte[] all = kept.toByteArray();
        return all.length <= cap ? all : Arrays.copyOfRange(all, all.length - cap, all.length);
    }

    public String text() {
        return Prose.storable(new String(bytes(), UTF_8));
    }
}
