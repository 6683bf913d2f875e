package io.reviewloop.ui.cli;

import io.reviewloop.platform.Problem;
import io.reviewloop.platform.ReleaseVersion;
import io.reviewloop.platform.messages.BundledResources;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Relays MCP to the service. An agent's configuration with the URL would need the token, and a fixed port. */
@Command(
        name = "mcp",
        description = "Serves the service's MCP tools on standard input and output, for an agent to start.")
final class McpCommand extends ClientCommand {
    /** Calls run in parallel, so that a call that waits does not block the others. */
    private static final int MAX_CONCURRENT_CALLS = 8;

    private static final int PARSE_ERROR = -32700;
    private static final int METHOD_NOT_FOUND = -32601;

    @Override
    int run(ServiceApiClient client) {
        var service = new McpHttpClient(client);
        ExecutorService calls = Executors.newFixedThreadPool(MAX_CONCURRENT_CALLS);
        try {
            process.in()
                    .lines()
                    .filter(line -> !line.isBlank())
                    .forEach(line -> calls.execute(() -> relay(service, JsonTrees.read(line))));
            calls.shutdown();
            calls.awaitTermination(McpHttpClient.TOOL_CALL_TIMEOUT.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            calls.shutdownNow();
        }
        return ExitCode.OK;
    }

    private void relay(McpHttpClient service, JsonNode message) {
        if (!message.isObject()) {
            write(error(message, PARSE_ERROR, "Send one JSON-RPC message per line."));
        } else if (message.has("id") && message.has("method")) {
            // Relay only requests. The service keeps no session that a notification could change.
            try {
                write(service.send(message));
            } catch (Problem problem) {
                write(offlineResponse(message, String.valueOf(problem.getMessage())));
            }
        }
    }

    /** An agent connects only once, so without a service the tools are still listed, and each call gets the error. */
    private static JsonNode offlineResponse(JsonNode request, String errorMessage) {
        return switch (request.path("method").asString("")) {
            case "initialize" -> {
                ObjectNode initializeResult = JsonTrees.object().put("protocolVersion", McpHttpClient.PROTOCOL_VERSION);
                initializeResult.putObject("capabilities").putObject("tools");
                initializeResult
                        .putObject("serverInfo")
                        .put("name", "reviewloop")
                        .put("version", ReleaseVersion.version());
                yield response(request, "result", initializeResult);
            }
            case "ping" -> response(request, "result", JsonTrees.object());
            case "tools/list" ->
                response(request, "result", JsonTrees.read(BundledResources.read("templates/mcp/tools.json")));
            case "tools/call" -> {
                ObjectNode failed = JsonTrees.object().put("isError", true);
                failed.putArray("content").addObject().put("type", "text").put("text", errorMessage);
                yield response(request, "result", failed);
            }
            default -> error(request, METHOD_NOT_FOUND, errorMessage);
        };
    }

    private static JsonNode error(JsonNode request, int code, String message) {
        return response(request, "error", JsonTrees.object().put("code", code).put("message", message));
    }

    private static JsonNode response(JsonNode request, String outcome, JsonNode value) {
        return JsonTrees.object()
                .put("jsonrpc", "2.0")
                .set("id", request.get("id"))
                .set(outcome, value);
    }

    private synchronized void write(JsonNode message) {
        out.json(message);
    }
}
