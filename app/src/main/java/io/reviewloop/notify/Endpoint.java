package io.reviewloop.notify;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.http.HttpClients;
import java.io.IOException;
import java.net.URI;
import java.time.Clock;
import java.time.Duration;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import org.springframework.http.HttpHeaders;
import org.springframework.http.HttpStatusCode;
import org.springframework.http.MediaType;
import org.springframework.http.client.ClientHttpResponse;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/** A secret URL that takes JSON. Redirects are not followed: the message is for this address only. */
public final class Endpoint {
    private static final Duration TIMEOUT = Duration.ofSeconds(10);
    private static final RestClient HTTP = RestClient.builder()
            .requestFactory(HttpClients.ofProcess().requests(TIMEOUT, TIMEOUT))
            .build();

    private final URI url;
    private final Clock clock;

    public Endpoint(URI url, Clock clock) {
        this.url = url;
        this.clock = clock;
    }

    void post(byte[] json, Map<String, String> headers) throws Undelivered {
        Optional<Undelivered> refusal;
        try {
            refusal = HTTP.post()
                    .uri(url)
                    .contentType(MediaType.APPLICATION_JSON)
                    .header("User-Agent", "ReviewLoop")
                    .headers(all -> all.setAll(headers))
                    .body(json)
                    .exchangeForRequiredValue((request, response) -> refusal(response));
        } catch (RestClientException e) {
            throw Undelivered.noAnswer(e);
        }
        if (refusal.isPresent()) {
            throw refusal.get();
        }
    }

    private Optional<Undelivered> refusal(ClientHttpResponse response) throws IOException {
        HttpStatusCode status = response.getStatusCode();
        if (status.is2xxSuccessful()) {
            return Optional.empty();
        }
        String why = "HTTP %d%s.".formatted(status.value(), errorCode(response));
        return Optional.of(
                status.is5xxServerError() || status.value() == 408 || status.value() == 429
                        ? Undelivered.forNow(
                                why, retryAfter(response.getHeaders().getFirst(HttpHeaders.RETRY_AFTER)))
                        : Undelivered.forGood(why + " Check the channel's URL, and that it still accepts messages."));
    }

    /** Slack answers with a bare code, such as channel_is_archived. Any other body might quote the URL. */
    private String errorCode(ClientHttpResponse response) {
        try {
            String body = new String(response.getBody().readNBytes(64), UTF_8).strip();
            return body.matches("[a-z]+(_[a-z]+){1,6}") && !url.toString().contains(body) ? " " + body : "";
        } catch (IOException e) {
            return "";
        }
    }

    /** Seconds, or a date. */
    private @Nullable Duration retryAfter(@Nullable String header) {
        if (header == null) {
            return null;
        }
        try {
            return header.matches("\\d{1,18}")
                    ? Duration.ofSeconds(Long.parseLong(header))
                    : Duration.between(
                            clock.instant(),
                            ZonedDateTime.parse(header, DateTimeFormatter.RFC_1123_DATE_TIME)
                                    .toInstant());
        } catch (DateTimeParseException e) {
            return null;
        }
    }
}
