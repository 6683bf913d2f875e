package io.reviewloop.ui.cli;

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

/**
 * Calls the service's REST API. Responses stay JSON trees, so fields and states that a newer service adds are passed
 * through.
 */
final class ServiceApiClient implements AutoCloseable {
    /** Long, because registering a pull request waits for GitHub. */
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    private final Supplier<ServiceEndpoint> endpoints;
    private @Nullable CliHttpClient http;

    /** The endpoint is looked up on each call, because a service that restarts may choose another port. */
    ServiceApiClient(Supplier<ServiceEndpoint> endpoints) {
        this.endpoints = endpoints;
    }

    static String query(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8))
                .collect(Collectors.joining("&", "?", ""));
    }

    JsonNode get(String path) {
        return get(path, DEFAULT_TIMEOUT);
    }

    JsonNode get(String path, Duration timeout) {
        return send(path, timeout, HttpRequest.Builder::GET);
    }

    String getText(String path) {
        ServiceEndpoint endpoint = endpoints.get();
        HttpResponse<String> response = http(endpoint)
                .send(
                        endpoint,
                        endpoint.request("/api/v1" + path, DEFAULT_TIMEOUT).build());
        if (response.statusCode() != 200) {
            throw toException(endpoint, response);
        }
        return response.body();
    }

    JsonNode post(String path, JsonNode body) {
        return post(path, body, DEFAULT_TIMEOUT);
    }

    JsonNode post(String path, JsonNode body, Duration timeout) {
        return send(
                path,
                timeout,
                request -> request.header("Content-Type", "application/json")
                        .POST(HttpRequest.BodyPublishers.ofString(JsonTrees.write(body))));
    }

    /** Returns the items of all pages. */
    List<JsonNode> getAllPages(String path, Map<String, String> filters) {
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

    private JsonNode send(String path, Duration timeout, UnaryOperator<HttpRequest.Builder> method) {
        ServiceEndpoint endpoint = endpoints.get();
        HttpRequest request = method.apply(endpoint.request("/api/v1" + path, timeout))
                .header("Accept", "application/json, application/problem+json")
                .build();
        return parseResponse(endpoint, http(endpoint).send(endpoint, request));
    }

    private CliHttpClient http(ServiceEndpoint endpoint) {
        if (http == null) {
            http = new CliHttpClient(endpoint.isSecure());
        }
        return http;
    }

    @Override
    public void close() {
        if (http != null) {
            http.close();
        }
    }

    private static JsonNode parseResponse(ServiceEndpoint endpoint, HttpResponse<String> response) {
        JsonNode body = JsonTrees.read(response.body());
        if (response.statusCode() / 100 != 2 || !body.isObject()) {
            throw toException(endpoint, response);
        }
        return body;
    }

    private static CommandException toException(ServiceEndpoint endpoint, HttpResponse<String> response) {
        int status = response.statusCode();
        JsonNode body = JsonTrees.read(response.body());
        if (status == 401) {
            return new CommandException(
                    "%s refused the API token. Set REVIEWLOOP_API_TOKEN to that service's token. It says: %s"
                            .formatted(endpoint, body.path("detail").asString("nothing more.")));
        }
        String message = body.path("detail").isString()
                ? body.path("detail").asString()
                : "%s answered with status %d, and not as ReviewLoop does. Check the address, and any proxy in front of the service."
                        .formatted(endpoint, status);
        return status >= 500 ? CommandException.outage(message) : new CommandException(message);
    }
}
