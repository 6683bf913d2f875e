package io.reviewloop.model;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** A binary-safe git patch. It stays bytes, since files need not be UTF-8. */
public final class Patch {
    private final byte[] bytes;

    public Patch(byte[] bytes) {
        this.bytes = bytes.clone();
    }

    public byte[] bytes() {
        return bytes.clone();
    }

    public boolean isEmpty() {
        return bytes.length == 0;
    }

    /** For reading only. */
    public String text() {
        return new String(bytes, UTF_8);
    }

    public List<FileDiff> files() {
        return PatchReader.read(text());
    }

    /** For a patch of one file, whatever it calls that. */
    public List<FileDiff.Hunk> hunks() {
        return PatchReader.hunks(text());
    }
}
