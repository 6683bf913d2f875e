package io.reviewloop.model;

import static java.nio.charset.StandardCharsets.UTF_8;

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
}
