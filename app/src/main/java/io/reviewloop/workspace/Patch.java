package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.List;

/** A binary-safe git patch. It is kept as bytes, since files need not be UTF-8. */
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

    /** Decodes the patch for reading. The result may be lossy, so it must not be applied. */
    public String text() {
        return new String(bytes, UTF_8);
    }

    public List<FileDiff> files() {
        return PatchReader.parts(text()).map(PatchReader::file).toList();
    }
}
