package io.reviewloop.guard.audit;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNull;

import io.reviewloop.platform.secrets.Sha256Digest;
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

/** The public keys that a verifier trusts, by key id. */
public record AuditPublicKeys(Map<String, PublicKey> byId) {
    static final String ALGORITHM = "Ed25519";
    private static final Pattern PEM = Pattern.compile("-----BEGIN PUBLIC KEY-----([^-]+)-----END PUBLIC KEY-----");

    /** Parses every PEM key in the text. Returns empty if there is none, or if any is not an Ed25519 key. */
    public static Optional<AuditPublicKeys> parse(String text) {
        Map<String, PublicKey> keys = new HashMap<>();
        try {
            for (MatchResult block : PEM.matcher(text).results().toList()) {
                var encoded = new X509EncodedKeySpec(Base64.getMimeDecoder().decode(block.group(1)));
                PublicKey key = KeyFactory.getInstance(ALGORITHM).generatePublic(encoded);
                keys.put(idOf(key), key);
            }
        } catch (GeneralSecurityException | IllegalArgumentException e) {
            return Optional.empty();
        }
        return keys.isEmpty() ? Optional.empty() : Optional.of(new AuditPublicKeys(Map.copyOf(keys)));
    }

    static String idOf(PublicKey key) {
        return Sha256Digest.of(List.of(pem(key))).substring(0, 16);
    }

    static String pem(PublicKey key) {
        return "-----BEGIN PUBLIC KEY-----\n%s\n-----END PUBLIC KEY-----\n"
                .formatted(Base64.getEncoder().encodeToString(key.getEncoded()));
    }

    boolean hasValidSignature(AuditRecordEntry entry) {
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
