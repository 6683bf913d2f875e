package io.reviewloop.worker.cli;

import io.reviewloop.worker.ModelSpend;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/** Reads what Claude Code prints with {@code --output-format=stream-json}. */
final class ClaudeCodeEventReader extends CliEventReader {
    private final Map<String, String> toolsByCallId = new HashMap<>();
    private final Map<String, ModelSpend.Usage> usageByMessageId = new LinkedHashMap<>();
    private String errorType = "";
    private @Nullable JsonNode result;

    ClaudeCodeEventReader(CliDescription description, int maxTurns, GuardHook hook) {
        super(description, maxTurns, hook);
    }

    @Override
    void read(JsonNode event) {
        switch (event.path("type").stringValue("")) {
            case "assistant" -> {
                // The CLI presents a provider's error as a message of the model.
                errorType = event.path("error").stringValue("");
                if (errorType.isEmpty()) {
                    readMessage(event.path("message"));
                }
            }
            case "user" -> event.at("/message/content").forEach(this::readToolResult);
            case "system" -> {
                if (event.path("subtype").stringValue("").equals("api_retry")) {
                    String text =
                            errorText(event.path("error").stringValue(""), event.path("error_status"), "retrying");
                    onRetry(text, text);
                }
            }
            case "result" -> readResult(event);
            default -> {}
        }
    }

    /** Each block of a message is an event of its own. */
    private void readMessage(JsonNode message) {
        onModelResponse();
        JsonNode tokens = message.path("usage");
        var usage = new ModelSpend.Usage(
                message.path("model").stringValue(""),
                tokens.path("input_tokens").longValue(0)
                        + tokens.path("cache_creation_input_tokens").longValue(0),
                tokens.path("cache_read_input_tokens").longValue(0),
                tokens.path("output_tokens").longValue(0),
                null);
        if (usageByMessageId.put(message.path("id").stringValue(""), usage) == null) {
            onTurn();
        }
        for (JsonNode block : message.path("content")) {
            toolsByCallId.put(
                    block.path("id").stringValue(""), block.path("name").stringValue(""));
        }
    }

    /** A call that failed has done nothing, and may have failed before the hook was asked. */
    private void readToolResult(JsonNode block) {
        if (block.path("is_error").booleanValue(false)) {
            onRefusedCall(block.path("content").toString());
        } else if (block.has("tool_use_id")) {
            String tool = toolsByCallId.getOrDefault(block.path("tool_use_id").stringValue(""), "");
            onToolCall(tool);
            if (tool.equals("Edit") || tool.equals("Write")) {
                onFileChange();
            }
        }
    }

    private void readResult(JsonNode event) {
        result = event;
        String text = event.path("result").stringValue("");
        if (event.path("is_error").booleanValue(true)) {
            onError(errorText(errorType, event.path("api_error_status"), text), text);
        } else if (event.path("subtype").stringValue("").equals("success")) {
            onResult(text);
        }
    }

    private static String errorText(String type, JsonNode status, String message) {
        return "%s %d: %s".formatted(type, status.intValue(0), message);
    }

    /** A run that was killed has no result. Its messages give no cost, and too few output tokens. */
    @Override
    synchronized List<ModelSpend.Usage> usage(CliHome home) {
        return result == null
                ? List.copyOf(usageByMessageId.values())
                : result.path("modelUsage").properties().stream()
                        .map(model -> usageOf(model.getKey(), model.getValue()))
                        .toList();
    }

    /** For a model whose price it does not know, the CLI reports a cost at another model's price. */
    private static ModelSpend.Usage usageOf(String model, JsonNode usage) {
        boolean hasPrice = usage.path("costUSD").isNumber()
                && !usage.path("costBasis").stringValue("").equals("unknown");
        return new ModelSpend.Usage(
                model,
                usage.path("inputTokens").longValue(0)
                        + usage.path("cacheCreationInputTokens").longValue(0),
                usage.path("cacheReadInputTokens").longValue(0),
                usage.path("outputTokens").longValue(0),
                hasPrice ? usage.path("costUSD").asDouble() : null);
    }
}
