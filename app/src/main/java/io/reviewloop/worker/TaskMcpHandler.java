package io.reviewloop.worker;

import io.reviewloop.worker.Worker.TaskFailedException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ObjectNode;

/**
 * Answers the MCP messages that {@link TaskServer} receives. The MCP SDK's HTTP transport is not used, because it needs
 * a servlet container. The tool {@code hook} is not listed, because a CLI's hook calls it, and not the model.
 */
record TaskMcpHandler(
        @Nullable Supplier<String> verify, @Nullable UnaryOperator<String> hook) {
    private static final JsonMapper JSON = JsonMapper.shared();
    private static final Map<String, Object> SERVER = Map.of(
            "protocolVersion", "2025-06-18",
            "capabilities", Map.of("tools", Map.of()),
            "serverInfo", Map.of("name", "reviewloop", "version", "1"));
    private static final Map<String, Object> VERIFY_TOOL = Map.of(
            "name",
            "verify",
            "description",
            VerifyTool.DESCRIPTION,
            "inputSchema",
            Map.of("type", "object", "properties", Map.of()));

    /** Returns empty for a notification, which gets no response. */
    Optional<String> respondTo(String text) {
        ObjectNode response = JSON.createObjectNode().put("jsonrpc", "2.0");
        try {
            JsonNode request = WorkerAnswerParser.parseSingleObject(text);
            if (!request.has("id")) {
                return Optional.empty();
            }
            response.set("id", request.get("id"));
            resultOf(request)
                    .ifPresentOrElse(
                            result -> response.set("result", JSON.valueToTree(result)),
                            () -> addError(response, -32601, "There is no such method or tool."));
        } catch (TaskFailedException notAnObject) {
            addError(response.putNull("id"), -32700, "POST one JSON-RPC 2.0 object.");
        }
        return Optional.of(response.toString());
    }

    private Optional<Object> resultOf(JsonNode request) {
        return switch (request.path("method").stringValue("")) {
            case "initialize" -> Optional.of(SERVER);
            case "ping" -> Optional.of(Map.of());
            case "tools/list" -> Optional.of(Map.of("tools", verify == null ? List.of() : List.of(VERIFY_TOOL)));
            case "tools/call" ->
                call(request.path("params"))
                        .map(result -> Map.of("content", List.of(Map.of("type", "text", "text", result))));
            default -> Optional.empty();
        };
    }

    private Optional<String> call(JsonNode call) {
        return switch (call.path("name").stringValue("")) {
            case "verify" -> Optional.ofNullable(verify).map(Supplier::get);
            case "hook" ->
                Optional.ofNullable(hook)
                        .map(guard -> guard.apply(call.path("arguments").toString()));
            default -> Optional.empty();
        };
    }

    private static void addError(ObjectNode response, int code, String message) {
        response.putObject("error").put("code", code).put("message", message);
    }
}
