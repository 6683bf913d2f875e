package io.reviewloop.worker.copilot;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerFailure.Kind;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Reads the events that Copilot CLI prints. The exit code is not enough: the CLI exits with 0 when it is aborted, and
 * never stops a model that keeps calling tools.
 */
final class CopilotEventReader {
    static final String SIGN_IN_REMEDY =
            "Run `copilot login` as the service's user, or set COPILOT_GITHUB_TOKEN or a provider's key.";

    private final int maxTurns;
    private final GuardHookServer hook;
    private final Map<String, JsonNode> started = new HashMap<>();
    private final List<String> denials = new ArrayList<>();
    private int turns;
    private @Nullable WorkerFailure failure;

    /**
     * The model's messages since its last tool call. One answer can span several messages, and the last may be empty.
     */
    private final StringBuilder answer = new StringBuilder();

    private boolean modelHasResponded;
    private boolean turnHasMessage;
    private @Nullable JsonNode result;

    CopilotEventReader(int maxTurns, GuardHookServer hook) {
        this.hook = hook;
        this.maxTurns = maxTurns;
    }

    /** Processes the next output line, and returns whether the run can still succeed. */
    synchronized boolean accept(String line) {
        if (failure == null && !line.isBlank()) {
            try {
                read(WorkerAnswerParser.parseSingleObject(line));
            } catch (TaskFailedException notAnObject) {
                failure = new WorkerFailure(
                        Kind.UNUSABLE, "Copilot CLI printed a line that is not one JSON object.", line);
            }
        }
        return failure == null;
    }

    private void read(JsonNode event) {
        JsonNode data = event.path("data");
        switch (event.path("type").stringValue("")) {
            case "assistant.turn_start" -> {
                turnHasMessage = false;
                if (++turns > maxTurns) {
                    failure = unusable("The model had no answer after %s (reviewloop.worker.copilot.max-turns)."
                            .formatted(TextFormat.count(maxTurns, "turn")));
                }
            }
            case "assistant.message" -> {
                modelHasResponded = true;
                turnHasMessage = true;
                if (data.path("toolRequests").isEmpty()) {
                    answer.append(data.path("content").stringValue(""));
                } else {
                    answer.setLength(0);
                }
            }
            case "tool.execution_start" -> started.put(data.path("toolCallId").stringValue(""), data);
            case "tool.execution_complete" -> handleToolCompletion(data);
            case "session.error" -> failure = classifyError(data);
            case "abort" -> failure = unusable("Copilot CLI was aborted.");
            case "result" -> result = event;
            default -> {
                // Ignore progress events, and events that later versions add.
            }
        }
    }

    private void handleToolCompletion(JsonNode end) {
        JsonNode start =
                requireNonNullElse(started.remove(end.path("toolCallId").stringValue("")), end);
        // A call whose arguments are not valid JSON is reported with empty arguments, and fails before any hook runs.
        JsonNode arguments = start.path("arguments");
        boolean neverRan = arguments.isObject()
                && arguments.isEmpty()
                && !end.path("success").booleanValue(true);
        if (!neverRan) {
            failure = hook.verifyCallWasChecked(start.path("toolName").stringValue(""))
                    .map(CopilotEventReader::unusable)
                    .orElse(null);
        }
        if (end.at("/error/code").stringValue("").equals("denied")) {
            denials.add(end.at("/error/message").stringValue(""));
        }
    }

    /** Returns whether the CLI reported that it did not run the denied call. */
    synchronized boolean wasDenialEnforced(GuardDenial refusal) {
        return denials.stream().anyMatch(message -> message.contains(refusal.id()));
    }

    /**
     * Any error before the first message counts as an outage, because some providers report an empty credit balance as
     * a bad request.
     */
    private WorkerFailure classifyError(JsonNode error) {
        String message = error.path("message").stringValue("");
        int status = error.path("statusCode").intValue(0);
        return switch (error.path("errorType").stringValue("")) {
            case "authentication" ->
                new WorkerFailure(
                        Kind.NOT_SET_UP,
                        "The model's provider refused Copilot CLI's credential. " + SIGN_IN_REMEDY,
                        message);
            case "rate_limit", "quota" ->
                new WorkerFailure(Kind.OUTAGE, "The model's rate limit or quota is used up.", message);
            default ->
                new WorkerFailure(
                        !modelHasResponded || status == 402 || status == 429 || status >= 500
                                ? Kind.OUTAGE
                                : Kind.UNUSABLE,
                        "Copilot CLI reported an error.",
                        message);
        };
    }

    private static WorkerFailure unusable(String reason) {
        return new WorkerFailure(Kind.UNUSABLE, reason, "");
    }

    /** Returns why the run failed. The failure's output is not redacted yet. */
    synchronized Optional<WorkerFailure> failure() {
        return Optional.ofNullable(failure);
    }

    /** Returns whether the model has sent a message, which means that the run has cost something. */
    synchronized boolean modelHasResponded() {
        return modelHasResponded;
    }

    synchronized boolean changedFiles() {
        return result != null && !result.at("/usage/codeChanges/filesModified").isEmpty();
    }

    /** Returns the model's final answer. Throws if the CLI did not end successfully or the model gave no answer. */
    synchronized String answer() throws TaskFailedException {
        if (result == null || result.path("exitCode").intValue(-1) != 0) {
            throw new TaskFailedException("Copilot CLI ended without a successful result.");
        }
        if (!turnHasMessage || answer.toString().isBlank()) {
            throw new TaskFailedException("The model gave no answer.");
        }
        return answer.toString();
    }
}
