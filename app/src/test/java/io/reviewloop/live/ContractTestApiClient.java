package io.reviewloop.live;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.http.HttpClientFactory;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Map;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls GraphQL and REST with one token. Unlike the service's client, it neither retries nor interprets errors. */
final class ContractTestApiClient {
    private static final JsonMapper JSON = JsonMapper.builder().build();
    private static final HttpClient HTTP =
            HttpClientFactory.ofProcess().builder(Duration.ofSeconds(10)).build();

    record Response(int status, HttpHeaders headers, String body) {
        JsonNode json() {
            return JSON.readTree(body);
        }

        JsonNode firstError() {
            assertThat(status).as("the status of %s", body).isEqualTo(200);
            assertThat(json().path("errors")).as("the errors of %.500s", body).isNotEmpty();
            return json().at("/errors/0");
        }
    }

    private final LiveSettings settings;
    private final String token;

    ContractTestApiClient(LiveSettings settings, String token) {
        this.settings = settings;
        this.token = token;
    }

    /** Makes a GraphQL call that must succeed, and returns its {@code data}. */
    JsonNode data(String document, Map<String, ?> variables) {
        Response response = graphQl(document, variables);
        assertThat(response.status() == 200 && !response.json().has("errors"))
                .withFailMessage("%s%nwas answered with %d: %.2000s", document, response.status(), response.body())
                .isTrue();
        return response.json().path("data");
    }

    Response graphQl(String document, Map<String, ?> variables) {
        if (document.startsWith("mutation")) {
            settings.pauseBeforeWrite();
        }
        return send(jsonPost(settings.host().graphql(), Map.of("query", document, "variables", variables)));
    }

    Response get(String path) {
        return send(HttpRequest.newBuilder(URI.create(settings.host().rest() + path)));
    }

    Response post(String path, Object body) {
        settings.pauseBeforeWrite();
        return send(jsonPost(URI.create(settings.host().rest() + path), body));
    }

    private static HttpRequest.Builder jsonPost(URI address, Object body) {
        return HttpRequest.newBuilder(address)
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(JSON.writeValueAsString(body)));
    }

    private Response send(HttpRequest.Builder request) {
        try {
            HttpResponse<String> response = HTTP.send(
                    request.header("Authorization", "Bearer " + token)
                            .header("Accept", "application/vnd.github+json")
                            .header("User-Agent", "reviewloop-live-tests")
                            .header("X-Github-Next-Global-ID", "1")
                            .timeout(settings.host().timeout())
                            .build(),
                    HttpResponse.BodyHandlers.ofString());
            return new Response(response.statusCode(), response.headers(), response.body());
        } catch (IOException e) {
            throw new UncheckedIOException("No answer from " + settings.host().rest(), e);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new IllegalStateException(e);
        }
    }
}
