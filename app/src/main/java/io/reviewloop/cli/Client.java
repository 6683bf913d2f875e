package io.reviewloop.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls the REST API. Answers stay trees, so a newer service's members and states pass through. */
final class Client implements AutoCloseable {
    /** Long, because registering waits for GitHub. */
    private static final Duration PATIENCE = Duration.ofSeconds(60);

    private final Supplier<Endpoint> endpoints;
    private @Nullable Http http;

    /** The endpoint is asked for at each call, since a service that restarts may choose another port. */
    Client(Supplier<Endpoint> endpoints) {
        this.endpoints = endpoints;
    }

    static String query(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8))
                .collect(Collectors.joining("&", "?", ""));
    }

    JsonNode get(String path) {
        return get(path, PATIENCE);
    }

    JsonNode get(String path, Duration patience) {
        return send(path, patience, HttpRequest.Builder::GET);
    }

    String getText(String path) {
        Endpoint endpoint = endpoints.get();
        HttpResponse<String> response = http(endpoint)
                .send(endpoint, endpoint.request("/api/v1" + path, PATIENCE).build());
        if (response.statusCode() != 200) {
            throw failure(endpoint, response);
        }
        return response.body();
    }

    JsonNode post(String path, JsonNode body) {
        return post(path, body, PATIENCE);
    }

    JsonNode post(String path, JsonNode body, Duration patience) {
        return send(
                path,
                patience,
                request -> request.header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(Json.write(body))));
    }

    /** The items of every page. */
    List<JsonNode> all(String path, Map<String, String> filters) {
        List<JsonNode> items = new ArrayList<>();
        var parameters = new HashMap<>(filters);
        parameters.put("limit", "500");
        while (true) {
            JsonNode page = get(path + query(parameters));
            page.path("items").forEach(items::add);
            if (!page.hasNonNull("next")) {
                return items;
            }
            parameters.put("cursor", page.path("next").asString());
        }
    }

    private JsonNode send(String path, Duration patience, UnaryOperator<HttpRequest.Builder> method) {
        Endpoint endpoint = endpoints.get();
        HttpRequest request = method.apply(endpoint.request("/api/v1" + path, patience))
                .header("Accept", "application/json, application/problem+json")
                .build();
        return read(endpoint, http(endpoint).send(endpoint, request));
    }

    private Http http(Endpoint endpoint) {
        if (http == null) {
            http = new Http(endpoint.isSecure());
        }
        return http;
    }

    @Override
    public void close() {
        if (http != null) {
            http.close();
        }
    }

    private static JsonNode read(Endpoint endpoint, HttpResponse<String> response) {
        JsonNode body = Json.read(response.body());
        if (response.statusCode() / 100 != 2 || !body.isObject()) {
            throw failure(endpoint, response);
        }
        return body;
    }

    private static Failure failure(Endpoint endpoint, HttpResponse<String> response) {
        int status = response.statusCode();
        JsonNode body = Json.read(response.body());
        if (status == 401) {
            return new Failure("%s refused the API token. Set REVIEWLOOP_API_TOKEN to that service's token. It says: %s"
                    .formatted(endpoint, body.path("detail").asString("nothing more.")));
        }
        String message = body.path("detail").isString()
                ? body.path("detail").asString()
                : "%s answered with status %d, and not as ReviewLoop does. Check the address, and any proxy in front of the service."
                        .formatted(endpoint, status);
        return status >= 500 ? Failure.outage(message) : new Failure(message);
    }
}
