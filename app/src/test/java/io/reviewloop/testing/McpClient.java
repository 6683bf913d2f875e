package io.reviewloop.testing;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.ServiceClient;
import java.net.http.HttpRequest;
import java.util.Map;
import java.util.function.Supplier;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

/** Speaks to the service's MCP endpoint, as an agent's host does. */
public record McpClient(Supplier<ServiceClient> api) {
    /** Gives the result of a call that has to succeed. */
    public JsonNode call(String tool, Map<String, ?> arguments) {
        return JsonMapper.shared().readTree(text(tool, arguments, false));
    }

    /** Gives the words of a call that has to fail. */
    public String refusal(String tool, Map<String, ?> arguments) {
        return text(tool, arguments, true);
    }

    /** The arguments are JSON. */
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

    private String text(String tool, Map<String, ?> arguments, boolean fails) {
        JsonNode result = result(tool, JsonMapper.shared().writeValueAsString(arguments));
        assertThat(result.path("isError").booleanValueOpt())
                .as("%s: %s", tool, result)
                .contains(fails);
        return result.at("/content/0/text").asString();
    }
}
