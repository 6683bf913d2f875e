package io.reviewloop.worker.cli;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.platform.Lists;
import io.reviewloop.worker.ModelSpend;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.MissingNode;

/** Reads what {@code codex exec --json} prints. Codex does not show its requests, so each tool call counts as a turn. */
final class CodexEventReader extends CliEventReader {
    private String lastMessage = "";
    private @Nullable JsonNode totalUsage;

    CodexEventReader(CliDescription description, int maxTurns, GuardHook hook) {
        super(description, maxTurns, hook);
    }

    @Override
    void read(JsonNode event) {
        switch (event.path("type").stringValue("")) {
            case "item.started" -> readItemStart(event.path("item"));
            case "item.completed" -> readItemEnd(event.path("item"));
            case "error" -> {
                String message = event.path("message").stringValue("");
                onRetry(message, message);
            }
            case "turn.failed" -> {
                String message = event.at("/error/message").stringValue("");
                onError(message, message);
            }
            case "turn.completed" -> {
                totalUsage = event.path("usage");
                onResult(lastMessage);
            }
            default -> {}
        }
    }

    private void readItemStart(JsonNode item) {
        String type = item.path("type").stringValue("");
        if (!List.of("command_execution", "file_change", "mcp_tool_call").contains(type)) {
            return;
        }
        onModelResponse();
        onTurn();
        lastMessage = "";
        if (type.equals("command_execution")) {
            onToolCall("bash");
        } else if (type.equals("file_change")) {
            // Some models apply a patch through a shell command.
            onToolCall("apply_patch", "bash");
        }
    }

    private void readItemEnd(JsonNode item) {
        switch (item.path("type").stringValue("")) {
            case "agent_message" -> {
                onModelResponse();
                lastMessage = item.path("text").stringValue("");
            }
            case "reasoning" -> onModelResponse();
            case "file_change" -> {
                if (item.path("status").stringValue("").equals("completed")) {
                    onFileChange();
                }
            }
            default -> {}
        }
    }

    /** Codex prints nothing for a denied call. If it ran, it is caught as a call that the guard did not allow. */
    @Override
    synchronized boolean wasDenialEnforced(GuardDenial denial) {
        return true;
    }

    /** Only the transcript names the model, and has the tokens of a run that failed. Codex reports no cost. */
    @Override
    synchronized List<ModelSpend.Usage> usage(CliHome home) throws IOException {
        JsonNode record = Lists.last(home.transcriptEvents("sessions", "token_usage_record"))
                .orElse(MissingNode.getInstance())
                .path("payload");
        JsonNode tokens = totalUsage != null ? totalUsage : record.path("thread_token_usage");
        if (tokens.isEmpty()) {
            return List.of();
        }
        long cached = tokens.path("cached_input_tokens").longValue(0);
        return List.of(new ModelSpend.Usage(
                record.path("model").stringValue(""),
                Math.max(0, tokens.path("input_tokens").longValue(0) - cached),
                cached,
                tokens.path("output_tokens").longValue(0),
                null));
    }
}
