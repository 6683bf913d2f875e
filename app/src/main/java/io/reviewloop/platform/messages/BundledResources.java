package io.reviewloop.platform.messages;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;

/** Reads the files of config/ and templates/, which are packaged in the jar. */
public final class BundledResources {
    private BundledResources() {}

    public static String read(String path) {
        try (InputStream in = requireNonNull(BundledResources.class.getResourceAsStream("/" + path), path)) {
            return new String(in.readAllBytes(), UTF_8);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
