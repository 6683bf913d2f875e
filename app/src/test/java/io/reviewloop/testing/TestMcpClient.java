package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.ServiceRestClient;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Calls the service's MCP endpoint, as an agent's host does. */
public record TestMcpClient(Supplier<ServiceRestClient> api) {
    /** Calls a tool, asserts that it succeeds, and returns its result. */
    public JsonNode call(String tool, Map<String, ?> arguments) {
        return JsonMapper.shared().readTree(text(tool, arguments, false));
    }

    /** Calls a tool, asserts that it fails, and returns its error message. */
    public String callExpectingError(String tool, Map<String, ?> arguments) {
        return text(tool, arguments, true);
    }

    /** Calls a tool with arguments given as JSON text, and returns the raw MCP result. */
    public JsonNode result(String tool, String arguments) {
        return api.get().send(request("""
                {"jsonrpc": "2.0", "id": 1, "method": "tools/call", "params": {"name": "%s", "arguments": %s}}""".formatted(tool, arguments))).json().path("result");
    }

    public HttpRequest.Builder request(String body) {
        return api.get()
                .request("/mcp")
                .header("Content-Type", "application/json")
                .header("Accept", "application/json, text/event-stream")
                .POST(HttpRequest.BodyPublishers.ofString(body));
    }

    private String text(String tool, Map<String, ?> arguments, boolean expectError) {
        JsonNode result = result(tool, JsonMapper.shared().writeValueAsString(arguments));
        assertThat(result.path("isError").booleanValueOpt())
                .as("%s: %s", tool, result)
                .contains(expectError);
        return result.at("/content/0/text").asString();
    }
}
