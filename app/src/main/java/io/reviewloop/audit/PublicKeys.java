package io.reviewloop.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.reviewloop.model.RecordEntry;
import io.reviewloop.secrets.Digest;
import java.security.GeneralSecurityException;
import java.security.KeyFactory;
import java.security.PublicKey;
import java.security.Signature;
import java.security.spec.X509EncodedKeySpec;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** The keys that a verifier trusts, by their ids. */
public record PublicKeys(Map<String, PublicKey> byId) {
    static final String ALGORITHM = "Ed25519";
    private static final Pattern PEM = Pattern.compile("-----BEGIN PUBLIC KEY-----([^-]+)-----END PUBLIC KEY-----");

    /** Reads every key in the text, and nothing if one is not Ed25519's. */
    public static Optional<PublicKeys> parse(String text) {
        Map<String, PublicKey> keys = new HashMap<>();
        try {
            for (MatchResult block : PEM.matcher(text).results().toList()) {
                PublicKey key = KeyFactory.getInstance(ALGORITHM)
                        .generatePublic(
                                new X509EncodedKeySpec(Base64.getMimeDecoder().decode(block.group(1))));
                keys.put(idOf(key), key);
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return Optional.empty();
        }
        return keys.isEmpty() ? Optional.empty() : Optional.of(new PublicKeys(Map.copyOf(keys)));
    }

    static String idOf(PublicKey key) {
        return Digest.of(List.of(pem(key))).substring(0, 16);
    }

    static String pem(PublicKey key) {
        return "-----BEGIN PUBLIC KEY-----\n%s\n-----END PUBLIC KEY-----\n"
                .formatted(Base64.getEncoder().encodeToString(key.getEncoded()));
    }

    boolean signed(RecordEntry entry) {
        try {
            Signature signature = Signature.getInstance(ALGORITHM);
            signature.initVerify(requireNonNull(byId.get(entry.key())));
            signature.update(entry.hash().getBytes(UTF_8));
            return signature.verify(Base64.getDecoder().decode(entry.signature()));
        } catch (GeneralSecurityException | IllegalArgumentException malformed) {
            return false;
        }
    }
}
