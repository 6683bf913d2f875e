package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.ids.CommitId;
import java.net.URI;
import java.time.Duration;
import java.util.Optional;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.http.HttpHeaders;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;
import org.springframework.web.client.RestClientException;

/**
 * Asks GitHub's git server for a branch's tip, with the command ls-refs of git's protocol version 2. That takes one
 * request on an open connection, where {@code git ls-remote} takes three processes, a handshake and two requests. It
 * follows no redirects, which could leak the token.
 */
final class BranchTipClient {
    private static final int MAX_RESPONSE_BYTES = 1 << 20;
    private static final int LENGTH_DIGITS = 4;
    private static final String FLUSH = "0000";
    private static final String DELIMITER = "0001";
    private static final MediaType REQUEST = MediaType.valueOf("application/x-git-upload-pack-request");
    private static final MediaType RESULT = MediaType.valueOf("application/x-git-upload-pack-result");
    private static final RestClient HTTP = RestClient.builder()
            .requestFactory(HttpClientFactory.ofProcess().requestFactory(Duration.ofSeconds(5), Duration.ofSeconds(5)))
            .build();

    private BranchTipClient() {}

    /** Empty unless the server names the tip. The caller then runs git, which explains a failure. */
    static Optional<CommitId> find(String url, String ref, Optional<String> authorization) {
        if (!url.matches("https?://.*")) {
            return Optional.empty();
        }
        String body = packet("command=ls-refs") + DELIMITER + packet("ref-prefix " + ref) + FLUSH;
        try {
            return HTTP.post()
                    .uri(URI.create(url + "/git-upload-pack"))
                    .contentType(REQUEST)
                    .accept(RESULT)
                    .header("Git-Protocol", "version=2")
                    .headers(headers -> authorization.ifPresent(value -> headers.set(HttpHeaders.AUTHORIZATION, value)))
                    .body(body.getBytes(UTF_8))
                    .exchangeForRequiredValue(
                            (request, response) -> response.getStatusCode().value() == 200
                                            && RESULT.equalsTypeAndSubtype(
                                                    response.getHeaders().getContentType())
                                    ? parse(response.getBody().readNBytes(MAX_RESPONSE_BYTES), ref)
                                    : Optional.<CommitId>empty());
        } catch (RestClientException | IllegalArgumentException e) {
            return Optional.empty();
        }
    }

    private static String packet(String line) {
        return "%04x%s\n".formatted(LENGTH_DIGITS + line.getBytes(UTF_8).length + 1, line);
    }

    /** The response lists every ref that starts with the name. A ref's name has no space and no line break. */
    static Optional<CommitId> parse(byte[] response, String ref) {
        Matcher line = Pattern.compile("(?md)^[0-9a-f]{4}([0-9a-f]{40}) " + Pattern.quote(ref) + "\n")
                .matcher(new String(response, UTF_8));
        return line.find() ? Optional.of(new CommitId(line.group(1))) : Optional.empty();
    }
}
