package io.reviewloop.api;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import org.jspecify.annotations.Nullable;

/** The bearer token for the API. {@code whereToFind} tells a caller without it where to look. */
public record ApiToken(String value, String whereToFind) {
    boolean isIn(@Nullable String authorization) {
        String scheme = "Bearer ";
        return authorization != null
                && authorization.regionMatches(true, 0, scheme, 0, scheme.length())
                && MessageDigest.isEqual(
                        authorization.substring(scheme.length()).strip().getBytes(UTF_8), value.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "the token in " + whereToFind;
    }
}
