package io.reviewloop.access;

import io.reviewloop.model.NamedToken;
import io.reviewloop.secrets.Digest;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;
import java.util.Optional;

/** The secret of a named token. It is too long to guess, so a quick digest with no salt keeps it safe. */
record TokenSecret(String value) {
    private static final SecureRandom RANDOM = new SecureRandom();

    static TokenSecret fresh() {
        byte[] bytes = new byte[32];
        RANDOM.nextBytes(bytes);
        return new TokenSecret(NamedToken.PREFIX + HexFormat.of().formatHex(bytes));
    }

    static Optional<TokenSecret> parse(String offered) {
        return Optional.of(offered.strip())
                .filter(text -> text.matches(NamedToken.SHAPE))
                .map(TokenSecret::new);
    }

    String digest() {
        return Digest.of(List.of(value));
    }

    @Override
    public String toString() {
        return "a token's secret";
    }
}
