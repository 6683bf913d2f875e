package io.reviewloop.ui.rest;

import io.reviewloop.platform.Problem;
import org.jspecify.annotations.Nullable;

/** A request body's fields are all nullable, so that this class, and not Jackson, words the error for a missing one. */
final class RequestFields {
    private RequestFields() {}

    static <T> T required(@Nullable T value, String name, String expected) {
        if (value == null) {
            throw Problem.invalid("%s is missing. Give %s.".formatted(name, expected));
        }
        return value;
    }
}
