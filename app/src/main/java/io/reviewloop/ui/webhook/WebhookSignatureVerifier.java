package io.reviewloop.ui.webhook;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.MessageDigest;
import org.apache.commons.codec.digest.HmacAlgorithms;
import org.apache.commons.codec.digest.HmacUtils;

/** Verifies the signature header, which proves that a delivery comes from someone who knows the webhook secret. */
final class WebhookSignatureVerifier {
    static final String HEADER = "X-Hub-Signature-256";

    private final byte[] key;

    WebhookSignatureVerifier(String secret) {
        this.key = secret.getBytes(UTF_8);
    }

    /** Compares in constant time, so that the response time reveals nothing about the correct signature. */
    boolean matches(String header, byte[] body) {
        String expected = "sha256=" + new HmacUtils(HmacAlgorithms.HMAC_SHA_256, key).hmacHex(body);
        return MessageDigest.isEqual(expected.getBytes(UTF_8), header.getBytes(UTF_8));
    }
}
