package io.reviewloop.text;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** The files of config/ and templates/, which travel inside the jar. */
public final class Resources {
    private Resources() {}

    public static String read(String path) {
        try (InputStream in = requireNonNull(Resources.class.getResourceAsStream("/" + path), path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
