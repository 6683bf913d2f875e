package io.reviewloop.api;

import io.reviewloop.model.Problem;
import org.jspecify.annotations.Nullable;

/** A request's members are all nullable, so that we word what is missing, and not Jackson. */
final class Members {
    private Members() {}

    static <T> T required(@Nullable T value, String name, String expected) {
        if (value == null) {
            throw Problem.invalid("%s is missing. Give %s.".formatted(name, expected));
        }
        return value;
    }
}
