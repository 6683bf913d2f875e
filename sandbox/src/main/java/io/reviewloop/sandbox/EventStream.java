package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.ObjectNode;

/** Sends a model's message as server-sent events. */
final class EventStream {
    private EventStream() {}

    static void send(HttpExchange exchange, List<Map<String, ?>> events) throws IOException {
        String text = events.stream()
                .map(event -> "event: %s\ndata: %s\n\n"
                        .formatted(event.get("type"), HttpExchanges.JSON.writeValueAsString(event)))
                .collect(Collectors.joining());
        HttpExchanges.send(exchange, 200, "text/event-stream", text.getBytes(StandardCharsets.UTF_8));
    }

    /** Splits a whole message of Anthropic's into its events. The output tokens are known only at the end. */
    static List<Map<String, ?>> ofAnthropicMessage(ObjectNode message) {
        ObjectNode start = message.deepCopy().putNull("stop_reason");
        start.putArray("content");
        start.withObjectProperty("usage").put("output_tokens", 1);
        List<Map<String, ?>> events = new ArrayList<>(List.of(Map.of("type", "message_start", "message", start)));
        for (int index = 0; index < message.path("content").size(); index++) {
            ObjectNode block = message.path("content").path(index).deepCopy().asObject();
            JsonNode content = block.has("text")
                    ? block.replace("text", block.stringNode(""))
                    : block.replace("input", block.objectNode());
            Map<String, ?> delta = block.has("text")
                    ? Map.of("type", "text_delta", "text", content)
                    : Map.of("type", "input_json_delta", "partial_json", content.toString());
            events.add(Map.of("type", "content_block_start", "index", index, "content_block", block));
            events.add(Map.of("type", "content_block_delta", "index", index, "delta", delta));
            events.add(Map.of("type", "content_block_stop", "index", index));
        }
        events.add(Map.of(
                "type", "message_delta",
                "delta", Map.of("stop_reason", message.path("stop_reason")),
                "usage", Map.of("output_tokens", message.at("/usage/output_tokens"))));
        events.add(Map.of("type", "message_stop"));
        return events;
    }
}
