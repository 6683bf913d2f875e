package io.reviewloop.access;

import io.reviewloop.platform.secrets.SecretDetector;
import io.reviewloop.platform.secrets.Sha256Digest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** A named token's secret. It is too long to guess, so a fast, unsalted digest is enough to store it safely. */
record TokenSecret(String value) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static TokenSecret generate() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return new TokenSecret(SecretDetector.API_TOKEN_PREFIX + HexFormat.of().formatHex(bytes));
    }

    static Optional<TokenSecret> parse(String candidate) {
        return Optional.of(candidate.strip())
                .filter(text -> text.matches(SecretDetector.API_TOKEN_SHAPE))
                .map(TokenSecret::new);
    }

    String digest() {
        return Sha256Digest.of(List.of(value));
    }

    @Override
    public String toString() {
        return "a token's secret";
    }
}
