package io.reviewloop.notification;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.http.RetryAfter;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** Posts JSON to a secret URL. Redirects are not followed, because the message is meant only for that URL. */
public record NotificationHttpEndpoint(URI url, Clock clock) {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final RestClient HTTP = RestClient.builder()
            .requestFactory(HttpClientFactory.ofProcess().requestFactory(TIMEOUT, TIMEOUT))
            .build();

    @Override
    public String toString() {
        return "a secret URL";
    }

    void post(byte[] json, Map<String, String> headers) {
        try {
            HTTP.post()
                    .uri(url)
                    .contentType(MediaType.APPLICATION_JSON)
                    .header("User-Agent", "ReviewLoop")
                    .headers(all -> all.setAll(headers))
                    .body(json)
                    .retrieve()
                    .onStatus(status -> !status.is2xxSuccessful(), (request, response) -> {
                        throw failure(response);
                    })
                    .toBodilessEntity();
        } catch (RestClientException e) {
            throw NotificationDeliveryException.noAnswer(e);
        }
    }

    private NotificationDeliveryException failure(ClientHttpResponse response) throws IOException {
        HttpStatusCode status = response.getStatusCode();

        String reason = "HTTP %d%s.".formatted(status.value(), errorCode(response));
        return status.is5xxServerError() || status.value() == 408 || status.value() == 429
                ? NotificationDeliveryException.retryable(
                        reason, retryAfter(response.getHeaders().getFirst(HttpHeaders.RETRY_AFTER)))
                : NotificationDeliveryException.permanent(
                        reason + " Check the channel's URL, and that it still accepts messages.");
    }

    /** Returns only a bare Slack error code such as channel_is_archived. Any other body might quote the URL. */
    private String errorCode(ClientHttpResponse response) {
        try {
            String body = new String(response.getBody().readNBytes(64), UTF_8).strip();
            return body.matches("[a-z]+(_[a-z]+){1,6}") && !url.toString().contains(body) ? " " + body : "";
        } catch (IOException e) {
            return "";
        }
    }

    private @Nullable Duration retryAfter(@Nullable String header) {
        return header == null ? null : RetryAfter.parse(header, clock.instant()).orElse(null);
    }
}
