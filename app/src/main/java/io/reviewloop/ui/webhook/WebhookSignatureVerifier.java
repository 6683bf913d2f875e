package io.reviewloop.ui.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Verifies the signature header, which proves that a delivery comes from someone who knows the webhook secret. */
final class WebhookSignatureVerifier {
    static final String HEADER = "X-Hub-Signature-256";

    private static final String ALGORITHM = "HmacSHA256";

    private final SecretKeySpec key;

    WebhookSignatureVerifier(String secret) {
        this.key = new SecretKeySpec(secret.getBytes(UTF_8), ALGORITHM);
    }

    /** Compares in constant time, so that the response time reveals nothing about the correct signature. */
    boolean matches(String header, byte[] body) {
        String expected = "sha256=" + HexFormat.of().formatHex(digest(body));
        return MessageDigest.isEqual(expected.getBytes(UTF_8), header.getBytes(UTF_8));
    }

    private byte[] digest(byte[] body) {
        try {
            Mac mac = Mac.getInstance(ALGORITHM);
            mac.init(key);
            return mac.doFinal(body);
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + ALGORITHM, e);
        }
    }
}
