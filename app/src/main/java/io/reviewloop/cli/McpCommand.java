package io.reviewloop.cli;

import io.reviewloop.model.Release;
import io.reviewloop.text.Resources;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import picocli.CommandLine.Command;
import picocli.CommandLine.ExitCode;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * Relays MCP between an agent's pipes and the service. An entry that named the URL itself would have to hold the token,
 * and would break when the port changes.
 */
@Command(
        name = "mcp",
        description = "Serves the service's MCP tools on standard input and output, for an agent to start.")
final class McpCommand extends ClientCommand {
    /** So that a call which waits holds up no other. */
    private static final int AT_ONCE = 8;

    private static final int PARSE_ERROR = -32700;
    private static final int METHOD_NOT_FOUND = -32601;

    McpCommand(Shell shell) {
        super(shell);
    }

    @Override
    int run(Client client) {
        var service = new McpClient(() -> Endpoint.find(shell, dataFolder()));
        ExecutorService calls = Executors.newFixedThreadPool(AT_ONCE);
        try {
            shell.in()
                    .lines()
                    .filter(line -> !line.isBlank())
                    .forEach(line -> calls.execute(() -> relay(service, Json.read(line))));
            calls.shutdown();
            calls.awaitTermination(McpClient.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            calls.shutdownNow();
        }
        return ExitCode.OK;
    }

    private void relay(McpClient service, JsonNode message) {
        if (!message.isObject()) {
            write(error(message, PARSE_ERROR, "Send one JSON-RPC message a line."));
        } else if (message.has("id") && message.has("method")) {
            // Only requests: the service keeps no session that a notification could change.
            try {
                write(service.send(message));
            } catch (Failure failure) {
                write(standIn(message, String.valueOf(failure.getMessage())));
            }
        }
    }

    /** An agent connects once, when it starts. So the tools are offered without the service too, and each says what is wrong. */
    private static JsonNode standIn(JsonNode request, String trouble) {
        return switch (request.path("method").asString("")) {
            case "initialize" -> {
                ObjectNode greeting = Json.object().put("protocolVersion", McpClient.PROTOCOL);
                greeting.putObject("capabilities").putObject("tools");
                greeting.putObject("serverInfo").put("name", "reviewloop").put("version", Release.version());
                yield response(request, "result", greeting);
            }
            case "ping" -> response(request, "result", Json.object());
            case "tools/list" -> response(request, "result", Json.read(Resources.read("templates/mcp/tools.json")));
            case "tools/call" -> {
                ObjectNode failed = Json.object().put("isError", true);
                failed.putArray("content").addObject().put("type", "text").put("text", trouble);
                yield response(request, "result", failed);
            }
            default -> error(request, METHOD_NOT_FOUND, trouble);
        };
    }

    private static JsonNode error(JsonNode request, int code, String message) {
        return response(request, "error", Json.object().put("code", code).put("message", message));
    }

    private static JsonNode response(JsonNode request, String outcome, JsonNode value) {
        return Json.object().put("jsonrpc", "2.0").set("id", request.get("id")).set(outcome, value);
    }

    private synchronized void write(JsonNode message) {
        out.json(message);
    }
}
