package io.reviewloop.access;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.secrets.Sha256Digest;
import java.security.MessageDigest;
import java.util.List;

/** The operator's token, which every entry point accepts. {@code whereToFind} tells a caller where it is stored. */
public record OperatorToken(String value, String whereToFind) {
    public boolean matches(String offered) {
        return MessageDigest.isEqual(offered.strip().getBytes(UTF_8), value.getBytes(UTF_8));
    }

    public String digest() {
        return Sha256Digest.of(List.of(value));
    }

    @Override
    public String toString() {
        return "the token in " + whereToFind;
    }
}
