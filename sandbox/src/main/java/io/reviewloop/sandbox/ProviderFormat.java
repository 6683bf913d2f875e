package io.reviewloop.sandbox;

import com.sun.net.httpserver.HttpExchange;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.UUID;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import tools.jackson.databind.JsonNode;

/** The wire formats of {@link ScriptedModel}: OpenAI's chat completions and Anthropic's messages. */
public enum ProviderFormat {
    OPENAI("/v1/chat/completions") {
        @Override
        String keyOf(HttpExchange exchange) {
            return HttpExchanges.header(exchange, "Authorization").replaceFirst("^Bearer ", "");
        }

        @Override
        List<Part> partsOf(JsonNode message) {
            String role = message.path("role").asString();
            Part.Kind kind = role.equals("tool") ? Part.Kind.TOOL_RESULT : Part.Kind.TEXT;
            return Stream.concat(
                            Stream.of(new Part(
                                    role,
                                    kind,
                                    message.path("tool_call_id").asString(""),
                                    textOf(message.path("content")),
                                    true)),
                            message.path("tool_calls")
                                    .valueStream()
                                    .map(call -> new Part(
                                            role,
                                            Part.Kind.TOOL_CALL,
                                            call.path("id").asString(""),
                                            call.toString(),
                                            true)))
                    .toList();
        }

        @Override
        Object render(ScriptedModel.Message message, String model, Usage usage) {
            Map<String, Object> content = new LinkedHashMap<>(Map.of("role", "assistant"));
            if (!message.text().isEmpty() || message.calls().isEmpty()) {
                content.put("content", message.text());
            }
            if (!message.calls().isEmpty()) {
                content.put(
                        "tool_calls",
                        message.calls().stream()
                                .map(call -> Map.of(
                                        "id",
                                        "call_" + UUID.randomUUID(),
                                        "type",
                                        call.type(),
                                        call.type(),
                                        call.call()))
                                .toList());
            }
            return Map.of(
                    "id",
                    "chatcmpl-" + UUID.randomUUID(),
                    "object",
                    "chat.completion",
                    "model",
                    model,
                    "choices",
                    List.of(Map.of("index", 0, "message", content, "finish_reason", message.finishReason())),
                    "usage",
                    Map.of(
                            "prompt_tokens", usage.input(),
                            "completion_tokens", usage.output(),
                            "total_tokens", usage.input() + usage.output(),
                            "prompt_tokens_details", Map.of("cached_tokens", usage.cached())));
        }

        @Override
        Object render(ProviderFault.Body error) {
            return Map.of("error", Map.of("message", error.message(), "type", error.type(), "code", error.code()));
        }
    },

    ANTHROPIC("/v1/messages") {
        @Override
        String keyOf(HttpExchange exchange) {
            String key = HttpExchanges.header(exchange, "x-api-key");
            // A login's token is sent as a bearer token.
            return key.isEmpty() ? OPENAI.keyOf(exchange) : key;
        }

        @Override
        List<Part> partsOf(JsonNode message) {
            String role = message.path("role").asString();
            JsonNode content = message.path("content");
            if (content.isString()) {
                return List.of(new Part(role, Part.Kind.TEXT, "", content.asString(), false));
            }
            return content.valueStream()
                    .map(block -> {
                        boolean cached = block.has("cache_control");
                        return switch (block.path("type").asString()) {
                            case "tool_use" ->
                                new Part(
                                        role,
                                        Part.Kind.TOOL_CALL,
                                        block.path("id").asString(),
                                        block.path("input").toString(),
                                        cached);
                            case "tool_result" ->
                                new Part(
                                        role,
                                        Part.Kind.TOOL_RESULT,
                                        block.path("tool_use_id").asString(),
                                        textOf(block.path("content")),
                                        cached);
                            default ->
                                new Part(
                                        role,
                                        Part.Kind.TEXT,
                                        "",
                                        block.path("text").asString(block.toString()),
                                        cached);
                        };
                    })
                    .toList();
        }

        @Override
        Optional<String> findInvalidPart(HttpExchange exchange, ScriptedModel.Request request) {
            if (HttpExchanges.header(exchange, "anthropic-version").isEmpty()
                    || !request.body().has("max_tokens")) {
                return Optional.of("The anthropic-version header and max_tokens are required.");
            }
            if (request.parts().stream()
                    .anyMatch(
                            part -> part.kind() == Part.Kind.TEXT && part.text().isBlank())) {
                return Optional.of("messages: text content blocks must be non-empty");
            }
            return request.body().findValues("cache_control").size() > 4
                    ? Optional.of("A maximum of 4 blocks with cache_control may be provided.")
                    : super.findInvalidPart(exchange, request);
        }

        @Override
        Object render(ScriptedModel.Message message, String model, Usage usage) {
            List<Object> content = new ArrayList<>();
            if (!message.text().isEmpty()) {
                content.add(Map.of("type", "text", "text", message.text()));
            }
            message.calls()
                    .forEach(call -> content.add(Map.of(
                            "type",
                            "tool_use",
                            "id",
                            "toolu_" + UUID.randomUUID(),
                            "name",
                            call.call().getOrDefault("name", ""),
                            "input",
                            HttpExchanges.JSON.readTree(call.call().getOrDefault("arguments", "{}")))));
            String stopReason = switch (message.finishReason()) {
                case "stop" -> "end_turn";
                case "tool_calls" -> "tool_use";
                case "length" -> "max_tokens";
                case "content_filter" -> "refusal";
                default -> message.finishReason();
            };
            return Map.of(
                    "id",
                    "msg_" + UUID.randomUUID(),
                    "type",
                    "message",
                    "role",
                    "assistant",
                    "model",
                    model,
                    "content",
                    content,
                    "stop_reason",
                    stopReason,
                    "usage",
                    Map.of(
                            "input_tokens",
                            usage.input() - usage.cacheable(),
                            "cache_read_input_tokens",
                            usage.cached(),
                            "cache_creation_input_tokens",
                            usage.cacheable() - usage.cached(),
                            "output_tokens",
                            usage.output()));
        }

        @Override
        Object render(ProviderFault.Body error) {
            return Map.of("type", "error", "error", Map.of("type", error.type(), "message", error.message()));
        }
    };

    /** One text, tool call or tool result of a request. The provider may cache the request up to a cacheable part. */
    record Part(String role, Kind kind, String callId, String text, boolean cacheable) {
        enum Kind {
            TEXT,
            TOOL_CALL,
            TOOL_RESULT
        }
    }

    /**
     * Of the input tokens, the first {@code cached} came from the cache, and the first {@code cacheable} are in it now.
     */
    record Usage(int input, int cached, int cacheable, int output) {}

    final String path;

    ProviderFormat(String path) {
        this.path = path;
    }

    abstract String keyOf(HttpExchange exchange);

    abstract List<Part> partsOf(JsonNode message);

    abstract Object render(ScriptedModel.Message message, String model, Usage usage);

    abstract Object render(ProviderFault.Body error);

    /** Returns why the real provider would reject this request. */
    Optional<String> findInvalidPart(HttpExchange exchange, ScriptedModel.Request request) {
        return callIds(request, Part.Kind.TOOL_CALL).equals(callIds(request, Part.Kind.TOOL_RESULT))
                ? Optional.empty()
                : Optional.of("Each tool call must be followed by its result.");
    }

    private static List<String> callIds(ScriptedModel.Request request, Part.Kind kind) {
        return request.parts().stream()
                .filter(part -> part.kind() == kind)
                .map(Part::callId)
                .sorted()
                .toList();
    }

    private static String textOf(JsonNode content) {
        return content.isArray()
                ? content.valueStream()
                        .map(block -> block.path("text").asString(""))
                        .collect(Collectors.joining())
                : content.asString("");
    }
}
