package io.reviewloop.cli;

import io.reviewloop.model.Release;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;

/** Sends one message to the service's {@code /mcp}. The endpoint is found anew each time, since a restart may move it. */
record McpClient(Supplier<Endpoint> endpoints) {
    /** Beyond the longest {@code wait_for_change}, and a first fetch to try a patch on. */
    static final Duration PATIENCE = Duration.ofMinutes(2);

    private static final Duration GREETING_PATIENCE = Duration.ofSeconds(5);
    static final String PROTOCOL = "2025-06-18";

    /** Gives the missing node for a notification. */
    JsonNode send(JsonNode message) {
        Endpoint endpoint = endpoints.get();
        Duration patience = Json.text(message, "method").equals("tools/call") ? PATIENCE : GREETING_PATIENCE;
        HttpRequest request = endpoint.request("/mcp", patience)
                .header("Accept", "application/json, text/event-stream")
                .header("Content-Type", "application/json")
                .POST(HttpRequest.BodyPublishers.ofString(Json.write(message)))
                .build();
        try (var http = new Http(endpoint.isSecure())) {
            return read(endpoint, http.send(endpoint, request));
        }
    }

    /** Empty if the service does not answer. */
    Optional<String> serviceVersion() {
        try {
            JsonNode answer = send(Json.read("""
                    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params":
                     {"protocolVersion": "%s", "capabilities": {}, "clientInfo": {"name": "reviewloop", "version": "%s"}}}""".formatted(PROTOCOL, Release.version())));
            return answer.at("/result/serverInfo/version").stringValueOpt();
        } catch (Failure failure) {
            if (failure.isOutage()) {
                return Optional.empty();
            }
            throw failure;
        }
    }

    private static JsonNode read(Endpoint endpoint, HttpResponse<String> response) {
        JsonNode body = Json.read(response.body());
        int status = response.statusCode();
        if (status == 202 || (status == 200 && body.has("jsonrpc"))) {
            return body;
        }
        if (status == 401) {
            throw new Failure(
                    "%s refused the API token. Set REVIEWLOOP_API_TOKEN to that service's token.".formatted(endpoint));
        }
        throw new Failure(body.at("/error/message")
                .stringValue(
                        "%s/mcp answered with status %d, and not as an MCP server. Check the address and any proxy, or upgrade the service."
                                .formatted(endpoint, status)));
    }
}
