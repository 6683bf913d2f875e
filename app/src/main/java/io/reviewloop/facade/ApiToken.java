package io.reviewloop.facade;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.secrets.Digest;
import java.security.MessageDigest;
import java.util.List;

/** The operator's token, which opens every door. {@code whereToFind} tells a caller without it where to look. */
public record ApiToken(String value, String whereToFind) {
    public boolean is(String offered) {
        return MessageDigest.isEqual(offered.strip().getBytes(UTF_8), value.getBytes(UTF_8));
    }

    public String digest() {
        return Digest.of(List.of(value));
    }

    @Override
    public String toString() {
        return "the token in " + whereToFind;
    }
}
