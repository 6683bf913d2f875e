package io.reviewloop.platform.process;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.messages.TextFormat;
import java.io.ByteArrayOutputStream;
import java.io.OutputStream;
import java.util.Arrays;
import java.util.regex.Pattern;

/** Keeps the end of a program's output, because that is where a log explains a failure. */
public final class ProcessOutput extends OutputStream {
    private final int maxBytes;
    private final ByteArrayOutputStream kept = new ByteArrayOutputStream();
    private long total;
    private boolean cutShort;

    ProcessOutput(int maxBytes) {
        this.maxBytes = maxBytes;
    }

    @Override
    public void write(int oneByte) {
        write(new byte[] {(byte) oneByte}, 0, 1);
    }

    @Override
    public synchronized void write(byte[] bytes, int offset, int length) {
        total += length;
        kept.write(bytes, offset, length);
        if (kept.size() > 2L * maxBytes) {
            byte[] end = bytes();
            kept.reset();
            kept.writeBytes(end);
        }
    }

    /** Removes the lines that match. Bytes that are not UTF-8 stay as they are. */
    public synchronized void remove(Pattern lines) {
        String rest = lines.matcher(kept.toString(ISO_8859_1)).replaceAll("");
        kept.reset();
        kept.writeBytes(rest.getBytes(ISO_8859_1));
    }

    public synchronized void cutShort() {
        cutShort = true;
    }

    /** Whether reading stopped before the stream's end. */
    public synchronized boolean isCutShort() {
        return cutShort;
    }

    public synchronized boolean overflowed() {
        return total > maxBytes;
    }

    public synchronized byte[] bytes() {
        byte[] all = kept.toByteArray();
        return all.length <= maxBytes ? all : Arrays.copyOfRange(all, all.length - maxBytes, all.length);
    }

    public String text() {
        return TextFormat.replaceNul(new String(bytes(), UTF_8));
    }
}
