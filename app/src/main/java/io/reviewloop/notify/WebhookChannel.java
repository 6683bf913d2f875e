package io.reviewloop.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.security.GeneralSecurityException;
import java.time.Duration;
import java.util.HexFormat;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.JdkClientHttpRequestFactory;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** Posts the notification's JSON, signed with HMAC-SHA256. */
public final class WebhookChannel implements Channel {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    private final URI url;
    private final SecretKeySpec key;
    private final RestClient http;

    public WebhookChannel(URI url, String secret) {
        this.url = url;
        this.key = new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256");
        var requests = new JdkClientHttpRequestFactory(HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(TIMEOUT)
                .build());
        requests.setReadTimeout(TIMEOUT);
        this.http = RestClient.builder().requestFactory(requests).build();
    }

    @Override
    public String name() {
        return "webhook";
    }

    @Override
    public void send(String notification) throws IOException {
        byte[] body = notification.getBytes(UTF_8);
        HttpStatusCode status;
        try {
            status = http.post()
                    .uri(url)
                    .contentType(MediaType.APPLICATION_JSON)
                    .header("User-Agent", "ReviewLoop")
                    .header("X-ReviewLoop-Signature", "sha256=" + sign(body))
                    .body(body)
                    .exchangeForRequiredValue((request, response) -> response.getStatusCode());
        } catch (RestClientException e) {
            // Its own message quotes the URL, which may be a secret.
            throw new IOException("no answer (%s)"
                    .formatted(e.getMostSpecificCause().getClass().getSimpleName()));
        }
        if (!status.is2xxSuccessful()) {
            throw new IOException("HTTP " + status.value());
        }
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
