package io.reviewloop.worker.cli;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.workspace.confinement.HostMachine;
import java.io.IOException;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import tools.jackson.databind.JsonNode;

/** Reads what Copilot CLI prints with {@code --output-format=json}. */
final class CopilotEventReader extends CliEventReader {
    /** The CLI counts in billionths of an AI credit, and a credit costs a cent. */
    private static final double NANO_CREDITS_PER_DOLLAR = 1e11;

    private final Map<String, JsonNode> started = new HashMap<>();

    /**
     * The model's messages since its last tool call. One answer can span several messages, and the last may be empty.
     */
    private final StringBuilder messages = new StringBuilder();

    private boolean turnHasMessage;
    private boolean succeeded;

    CopilotEventReader(CliDescription description, int maxTurns, GuardHook hook) {
        super(description, maxTurns, hook);
    }

    @Override
    void read(JsonNode event) {
        JsonNode data = event.path("data");
        switch (event.path("type").stringValue("")) {
            case "assistant.turn_start" -> {
                turnHasMessage = false;
                onTurn();
            }
            case "assistant.message" -> {
                onModelResponse();
                turnHasMessage = true;
                if (data.path("toolRequests").isEmpty()) {
                    messages.append(data.path("content").stringValue(""));
                } else {
                    messages.setLength(0);
                }
            }
            case "tool.execution_start" -> started.put(data.path("toolCallId").stringValue(""), data);
            case "tool.execution_complete" -> readToolCompletion(data);
            case "session.error" -> {
                String message = data.path("message").stringValue("");
                String type = data.path("errorType").stringValue("");
                onError("%s %d: %s".formatted(type, data.path("statusCode").intValue(0), message), message);
            }
            case "abort" -> onViolation("Copilot CLI was aborted.");
            case "result" -> {
                succeeded = event.path("exitCode").intValue(-1) == 0;
                if (!event.at("/usage/codeChanges/filesModified").isEmpty()) {
                    onFileChange();
                }
            }
            default -> {}
        }
        onResult(!succeeded ? null : turnHasMessage ? messages.toString() : "");
    }

    private void readToolCompletion(JsonNode end) {
        JsonNode start =
                requireNonNullElse(started.remove(end.path("toolCallId").stringValue("")), end);
        // A call whose arguments are not valid JSON is reported with empty arguments, and fails before any hook runs.
        JsonNode arguments = start.path("arguments");
        boolean isMalformed = arguments.isObject()
                && arguments.isEmpty()
                && !end.path("success").booleanValue(true);
        if (end.at("/error/code").stringValue("").equals("denied")) {
            onRefusedCall(end.at("/error/message").stringValue(""));
        } else if (!isMalformed) {
            onToolCall(start.path("toolName").stringValue(""));
        }
    }

    /** The transcript is the only evidence that the hook was loaded and that each of its responses arrived. */
    @Override
    void verifyTranscript(CliHome home) throws TaskFailedException, IOException {
        List<JsonNode> hookEnds = home.transcriptEvents("session-state", "hook.end");
        if (hookEnds.stream()
                .noneMatch(end -> end.at("/data/hookType").stringValue("").equals("sessionStart"))) {
            throw new TaskFailedException(
                    "Copilot CLI did not load the guard's hook, so its work is not used. Check that its version has hooks, and that no policy turns them off.");
        }
        if (!hookEnds.stream().allMatch(end -> end.at("/data/success").booleanValue(false))) {
            throw new TaskFailedException("The guard's hook failed or timed out, so Copilot CLI's work is not used.");
        }
    }

    @Override
    List<ModelSpend.Usage> usage(CliHome home) throws IOException {
        return readUsage(home);
    }

    /** A run that was killed has written no totals, but its transcript has all but its last few requests. */
    static List<ModelSpend.Usage> readUsage(CliHome home) throws IOException {
        JsonNode totals = WorkerAnswerParser.parseOrMissing(
                        HostMachine.readOrEmpty(home.path().resolve("usage.json")))
                .path("modelMetrics");
        if (!totals.isEmpty()) {
            return totals.propertyStream()
                    .map(model -> usageOf(model.getKey(), model.getValue().path("usage"), model.getValue()))
                    .toList();
        }
        return home.transcriptEvents("session-state", "session.usage_record").stream()
                .map(event -> event.at("/data/usage"))
                .map(request -> usageOf(request.path("model").stringValue(""), request, request.path("copilotUsage")))
                .toList();
    }

    /** A provider of one's own uses no credits, and the CLI does not know its prices. */
    private static ModelSpend.Usage usageOf(String model, JsonNode tokens, JsonNode cost) {
        long cached = tokens.path("cacheReadTokens").longValue(0);
        double nanoCredits = cost.path("totalNanoAiu").doubleValue(0);
        return new ModelSpend.Usage(
                model,
                Math.max(0, tokens.path("inputTokens").longValue(0) - cached),
                cached,
                tokens.path("outputTokens").longValue(0),
                nanoCredits > 0 ? nanoCredits / NANO_CREDITS_PER_DOLLAR : null);
    }
}
