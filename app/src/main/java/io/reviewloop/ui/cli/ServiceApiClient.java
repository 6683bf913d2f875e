package io.reviewloop.ui.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.http.HttpClientFactory;
import io.reviewloop.platform.messages.IoErrorText;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.net.http.HttpTimeoutException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Calls the REST API. Responses stay JSON trees, so that what a newer service adds is passed through. */
record ServiceApiClient(ProcessContext process, Path dataFolder) {
    /** Long, because registering a pull request waits for GitHub. */
    private static final Duration DEFAULT_TIMEOUT = Duration.ofSeconds(60);

    /** The endpoint is looked up for each call, because a service that restarts may choose another port. */
    ServiceEndpoint endpoint() {
        return ServiceEndpoint.find(process, dataFolder);
    }

    static String query(Map<String, String> parameters) {
        return parameters.entrySet().stream()
                .map(each -> each.getKey() + "=" + URLEncoder.encode(each.getValue(), UTF_8))
                .collect(Collectors.joining("&", "?", ""));
    }

    JsonNode get(String path) {
        return call(path, DEFAULT_TIMEOUT, null);
    }

    String getText(String path) {
        return new String(getBytes(path), UTF_8);
    }

    byte[] getBytes(String path) {
        ServiceEndpoint endpoint = endpoint();
        HttpResponse<byte[]> response = send(endpoint, "/api/v1" + path, "*/*", DEFAULT_TIMEOUT, null);
        if (response.statusCode() != 200) {
            throw toProblem(endpoint, response);
        }
        return response.body();
    }

    JsonNode post(String path) {
        return post(path, JsonTrees.object());
    }

    JsonNode post(String path, JsonNode body) {
        return call(path, DEFAULT_TIMEOUT, body);
    }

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

    /** Sends a POST if there is a body, and otherwise a GET. */
    JsonNode call(String path, Duration timeout, @Nullable JsonNode body) {
        ServiceEndpoint endpoint = endpoint();
        HttpResponse<byte[]> response =
                send(endpoint, "/api/v1" + path, "application/json, application/problem+json", timeout, body);
        JsonNode result = JsonTrees.read(response.body());
        if (response.statusCode() / 100 != 2 || !result.isObject()) {
            throw toProblem(endpoint, response);
        }
        return result;
    }

    /** Throws a {@link Problem} if there is no response, or if the service rejects the token. */
    HttpResponse<byte[]> send(
            ServiceEndpoint endpoint, String path, String accept, Duration timeout, @Nullable JsonNode body) {
        URI uri = URI.create(endpoint.url() + path);
        var request = HttpRequest.newBuilder(uri)
                .timeout(timeout)
                .headers("Authorization", "Bearer " + endpoint.token(), "Accept", accept);
        if (body != null) {
            request.header("Content-Type", "application/json")
                    .POST(HttpRequest.BodyPublishers.ofString(JsonTrees.MAPPER.writeValueAsString(body)));
        }
        HttpClientFactory.ofProcess()
                .proxyAuthorization(uri)
                .ifPresent(value -> request.header("Proxy-Authorization", value));
        try {
            HttpResponse<byte[]> response =
                    ServiceHttpClients.forAddress(uri).send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
            if (response.statusCode() == 401) {
                throw Problem.invalid("%s rejected the API token. Set REVIEWLOOP_API_TOKEN to that service's token. %s"
                        .formatted(endpoint, JsonTrees.text(JsonTrees.read(response.body()), "detail"))
                        .strip());
            }
            return response;
        } catch (ConnectException | HttpConnectTimeoutException e) {
            String remedy = endpoint.local()
                    ? "Start it with `reviewloop serve`."
                    : "Check REVIEWLOOP_URL, and that the service is running.";
            throw Problem.unavailable("No service answers at %s. %s".formatted(endpoint, remedy));
        } catch (IOException e) {
            throw Problem.unavailable(
                    "The call to %s failed (%s). Check the address and the service's log. `reviewloop list` shows whether a change took effect."
                            .formatted(
                                    endpoint, e instanceof HttpTimeoutException ? "it timed out" : IoErrorText.of(e)));
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw Problem.invalid("Interrupted.");
        }
    }

    private static Problem toProblem(ServiceEndpoint endpoint, HttpResponse<byte[]> response) {
        int status = response.statusCode();
        String message = JsonTrees.read(response.body())
                .path("detail")
                .stringValue(
                        "%s answered with status %d, and the response is not ReviewLoop's. Check the address, and any proxy in front of the service."
                                .formatted(endpoint, status));
        return status >= 500 ? Problem.unavailable(message) : Problem.invalid(message);
    }
}
