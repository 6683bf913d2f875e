package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.model.Prose;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.regex.Pattern;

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

    /** Removes the lines that match. Bytes that are not UTF-8 stay as they are. */
    synchronized void remove(Pattern lines) {
        String rest = lines.matcher(kept.toString(ISO_8859_1)).replaceAll("");
        kept.reset();
        kept.writeBytes(rest.getBytes(ISO_8859_1));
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
