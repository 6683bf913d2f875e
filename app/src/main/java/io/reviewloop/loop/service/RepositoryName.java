package io.reviewloop.loop.service;

import io.reviewloop.platform.messages.TextFormat;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Validates repository names that callers give as owner/name. */
public final class RepositoryName {
    private static final Pattern FORMAT = Pattern.compile("[\\w-]{1,100}/[\\w.-]{1,100}");

    private RepositoryName() {}

    static boolean isValid(String given) {
        return FORMAT.matcher(given).matches();
    }

    /** Normalises the repository filter of a list request. Returns null, meaning all repositories, if none is given. */
    public static @Nullable String asFilter(@Nullable String given) {
        return given == null || given.isBlank() ? null : TextFormat.replaceNul(given.strip());
    }
}
