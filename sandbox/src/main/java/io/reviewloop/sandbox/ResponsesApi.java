package io.reviewloop.sandbox;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.ObjectNode;

/**
 * OpenAI's streaming Responses API, which Codex uses. A request is translated into a chat completion, so that scripts
 * need not know the difference. A tool in a namespace is named {@code NAMESPACE__TOOL}, as in Claude Code.
 */
final class ResponsesApi {
    static final String PATH = "/v1/responses";

    private ResponsesApi() {}

    static JsonNode asChatCompletion(JsonNode body) {
        ObjectNode chat = body.deepCopy().asObject().remove(List.of("input", "tools"));
        ArrayNode tools = chat.putArray("tools");
        ArrayNode messages = chat.putArray("messages");
        addTools(body.path("tools"), "", tools);
        for (JsonNode item : body.path("input")) {
            String callId = item.path("call_id").asString("");
            switch (item.path("type").asString("message")) {
                case "additional_tools" -> addTools(item.path("tools"), "", tools);
                case "message" -> messages.add(item);
                case "function_call", "custom_tool_call" -> {
                    // The calls of one turn are separate items.
                    JsonNode last = messages.path(messages.size() - 1);
                    ObjectNode turn = last.has("tool_calls")
                            ? last.asObject()
                            : messages.addObject().put("role", "assistant");
                    turn.withArrayProperty("tool_calls")
                            .add(item.deepCopy().asObject().put("id", callId));
                }
                case "function_call_output", "custom_tool_call_output" ->
                    messages.addObject()
                            .put("role", "tool")
                            .put("tool_call_id", callId)
                            .set("content", item.path("output"));
                default -> {}
            }
        }
        return chat;
    }

    private static void addTools(JsonNode offered, String prefix, ArrayNode tools) {
        for (JsonNode tool : offered) {
            String name = tool.path("name").asString(tool.path("type").asString());
            if (tool.has("tools")) {
                addTools(tool.path("tools"), name.equals("functions") ? "" : name + "__", tools);
            } else {
                tools.addObject().put("name", prefix + name);
            }
        }
    }

    static List<Map<String, ?>> eventsOf(ScriptedModel.Message message, ProviderFormat.Usage usage) {
        String id = "resp_" + UUID.randomUUID();
        List<Map<String, ?>> events =
                new ArrayList<>(List.of(Map.of("type", "response.created", "response", Map.of("id", id))));
        Map<String, ?> text = Map.of(
                "type", "message",
                "role", "assistant",
                "content", List.of(Map.of("type", "output_text", "text", message.text())));
        (message.calls().isEmpty() ? Stream.of(text) : message.calls().stream().map(ResponsesApi::itemOf))
                .forEach(item -> events.add(Map.of("type", "response.output_item.done", "item", item)));
        Map<String, ?> tokens = Map.of(
                "input_tokens", usage.input(),
                "input_tokens_details", Map.of("cached_tokens", usage.cached()),
                "output_tokens", usage.output(),
                "total_tokens", usage.input() + usage.output());
        events.add(Map.of("type", "response.completed", "response", Map.of("id", id, "usage", tokens)));
        return events;
    }

    private static Map<String, String> itemOf(ScriptedModel.ToolCall call) {
        Map<String, String> item = new HashMap<>(call.call());
        item.put("type", call.type().equals("custom") ? "custom_tool_call" : "function_call");
        item.put("call_id", "call_" + UUID.randomUUID());
        String name = call.call().getOrDefault("name", "");
        int separator = name.lastIndexOf("__");
        if (separator > 0) {
            item.putAll(Map.of("namespace", name.substring(0, separator), "name", name.substring(separator + 2)));
        }
        return item;
    }
}
