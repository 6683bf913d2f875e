package io.reviewloop.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.security.GeneralSecurityException;
import java.util.HexFormat;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;

/** Posts the notification's JSON, signed with HMAC-SHA256. */
public final class WebhookChannel implements NotificationChannel {
    private final NotificationHttpEndpoint endpoint;
    private final SecretKeySpec key;

    public WebhookChannel(NotificationHttpEndpoint endpoint, String secret) {
        this.endpoint = endpoint;
        this.key = new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256");
    }

    @Override
    public void send(String notification) {
        byte[] body = notification.getBytes(UTF_8);
        endpoint.post(body, Map.of("X-ReviewLoop-Signature", "sha256=" + sign(body)));
    }

    private String sign(byte[] body) {
        try {
            Mac mac = Mac.getInstance(key.getAlgorithm());
            mac.init(key);
            return HexFormat.of().formatHex(mac.doFinal(body));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException(e);
        }
    }
}
