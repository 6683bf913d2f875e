package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ReleaseVersion;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.Optional;
import tools.jackson.databind.JsonNode;

/** Sends messages to the service's {@code /mcp}. */
record McpHttpClient(ServiceApiClient client) {
    /** Longer than any {@code wait_for_change}, and than the first fetch of a repository in order to try a patch. */
    static final Duration TOOL_CALL_TIMEOUT = Duration.ofMinutes(2);

    private static final Duration HANDSHAKE_TIMEOUT = Duration.ofSeconds(5);
    static final String PROTOCOL_VERSION = "2025-06-18";

    /** Returns the response, or the missing node if the message is a notification. */
    JsonNode send(JsonNode message) {
        ServiceEndpoint endpoint = client.endpoint();
        Duration timeout =
                JsonTrees.text(message, "method").equals("tools/call") ? TOOL_CALL_TIMEOUT : HANDSHAKE_TIMEOUT;
        HttpResponse<byte[]> response =
                client.send(endpoint, "/mcp", "application/json, text/event-stream", timeout, message);
        JsonNode body = JsonTrees.read(response.body());
        int status = response.statusCode();
        if (status == 202 || (status == 200 && body.has("jsonrpc"))) {
            return body;
        }
        throw Problem.invalid(body.at("/error/message")
                .stringValue(
                        "%s/mcp answered with status %d, and not as an MCP server. Check the address and any proxy, or upgrade the service."
                                .formatted(endpoint, status)));
    }

    /** Returns empty if the service does not respond. */
    Optional<String> serviceVersion() {
        try {
            JsonNode answer = send(JsonTrees.read("""
                    {"jsonrpc": "2.0", "id": 1, "method": "initialize", "params":
                     {"protocolVersion": "%s", "capabilities": {}, "clientInfo": {"name": "reviewloop", "version": "%s"}}}""".formatted(PROTOCOL_VERSION, ReleaseVersion.version())));
            return answer.at("/result/serverInfo/version").stringValueOpt();
        } catch (Problem problem) {
            if (problem.kind() == Problem.Kind.UNAVAILABLE) {
                return Optional.empty();
            }
            throw problem;
        }
    }
}
