package io.reviewloop.loop;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;

/** The token that opens every door. {@code whereToFind} tells a caller without it where to look. */
public record ApiToken(String value, String whereToFind) {
    public boolean is(String offered) {
        return MessageDigest.isEqual(offered.strip().getBytes(UTF_8), value.getBytes(UTF_8));
    }

    @Override
    public String toString() {
        return "the token in " + whereToFind;
    }
}
