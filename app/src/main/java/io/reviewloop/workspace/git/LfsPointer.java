package io.reviewloop.workspace.git;

import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** What git stores in place of a Git LFS file: the SHA-256 of its content, and its size in bytes. */
record LfsPointer(String oid, long size) {
    static final int MAX_BYTES = 1024;

    private static final Pattern FORMAT = Pattern.compile(
            "version https://git-lfs\\.github\\.com/spec/v1\\Roid sha256:([0-9a-f]{64})\\Rsize (\\d{1,15})\\R?");

    static Optional<LfsPointer> parse(String text) {
        return Optional.of(FORMAT.matcher(text))
                .filter(Matcher::matches)
                .map(pointer -> new LfsPointer(pointer.group(1), Long.parseLong(pointer.group(2))));
    }
}
