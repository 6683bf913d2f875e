package io.reviewloop.ui.rest;

import io.reviewloop.platform.Problem;
import org.jspecify.annotations.Nullable;

/**
 * Checks required fields of a request body. The fields are all nullable, so that this class, and not Jackson, writes
 * the message for a missing one.
 */
final class RequestFields {
    private RequestFields() {}

    static <T> T required(@Nullable T value, String name, String expected) {
        if (value == null) {
            throw Problem.invalid("%s is missing. Give %s.".formatted(name, expected));
        }
        return value;
    }
}
