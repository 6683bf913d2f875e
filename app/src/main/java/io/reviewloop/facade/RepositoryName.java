package io.reviewloop.facade;

import io.reviewloop.model.Prose;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A repository as callers give it: owner/name. */
final class RepositoryName {
    private static final Pattern SHAPE = Pattern.compile("[\\w-]{1,100}/[\\w.-]{1,100}");

    private RepositoryName() {}

    static boolean isValid(String given) {
        return SHAPE.matcher(given).matches();
    }

    /** For a list. Null, for every repository, if none is given. */
    static @Nullable String asFilter(@Nullable String given) {
        return given == null || given.isBlank() ? null : Prose.storable(given.strip());
    }
}
