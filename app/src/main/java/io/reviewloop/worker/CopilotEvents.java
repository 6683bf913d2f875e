package io.reviewloop.worker;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Prose;
import io.reviewloop.model.Refusal;
import io.reviewloop.model.WorkerFailure;
import io.reviewloop.model.WorkerFailure.Kind;
import io.reviewloop.worker.Worker.Failure;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Follows the events that Copilot CLI prints. Its exit code alone proves nothing: it exits with 0 when it is aborted,
 * and never stops a model that keeps calling tools.
 */
final class CopilotEvents {
    static final String SIGN_IN =
            "Run `copilot login` as the service's user, or set COPILOT_GITHUB_TOKEN or a provider's key.";

    private final int maxTurns;
    private final GuardHook hook;
    private final Map<String, JsonNode> started = new HashMap<>();
    private final List<String> denials = new ArrayList<>();
    private int turns;
    private @Nullable WorkerFailure fault;

    /** The model's messages since it last called a tool. One answer can come in several, and the last may be empty. */
    private final StringBuilder answer = new StringBuilder();

    private boolean modelHasSpoken;
    private boolean turnHasMessage;
    private @Nullable JsonNode result;

    CopilotEvents(int maxTurns, GuardHook hook) {
        this.hook = hook;
        this.maxTurns = maxTurns;
    }

    /** Takes the next line, and says whether the run can still succeed. */
    synchronized boolean accept(String line) {
        if (fault == null && !line.isBlank()) {
            try {
                read(AnswerReader.onlyObjectIn(line));
            } catch (Failure notAnObject) {
                fault = new WorkerFailure(
                        Kind.UNUSABLE, "Copilot CLI printed a line that is not one JSON object.", line);
            }
        }
        return fault == null;
    }

    private void read(JsonNode event) {
        JsonNode data = event.path("data");
        switch (event.path("type").stringValue("")) {
            case "assistant.turn_start" -> {
                turnHasMessage = false;
                if (++turns > maxTurns) {
                    fault = unusable("The model had no answer after %s (reviewloop.worker.copilot.max-turns)."
                            .formatted(Prose.count(maxTurns, "turn")));
                }
            }
            case "assistant.message" -> {
                modelHasSpoken = true;
                turnHasMessage = true;
                if (data.path("toolRequests").isEmpty()) {
                    answer.append(data.path("content").stringValue(""));
                } else {
                    answer.setLength(0);
                }
            }
            case "tool.execution_start" -> started.put(data.path("toolCallId").stringValue(""), data);
            case "tool.execution_complete" -> finish(data);
            case "session.error" -> fault = explain(data);
            case "abort" -> fault = unusable("Copilot CLI was aborted.");
            case "result" -> result = event;
            default -> {
                // Progress, and whatever later versions add.
            }
        }
    }

    private void finish(JsonNode end) {
        JsonNode start =
                requireNonNullElse(started.remove(end.path("toolCallId").stringValue("")), end);
        // A call whose arguments are not JSON shows none, and fails before any hook is asked.
        JsonNode arguments = start.path("arguments");
        boolean neverRan = arguments.isObject()
                && arguments.isEmpty()
                && !end.path("success").booleanValue(true);
        if (!neverRan) {
            fault = hook.account(start.path("toolName").stringValue(""))
                    .map(CopilotEvents::unusable)
                    .orElse(null);
        }
        if (end.at("/error/code").stringValue("").equals("denied")) {
            denials.add(end.at("/error/message").stringValue(""));
        }
    }

    /** Whether the CLI itself says that it kept the call from running. */
    synchronized boolean obeyed(Refusal refusal) {
        return denials.stream().anyMatch(message -> message.contains(refusal.id()));
    }

    /** Providers also report an empty credit balance as a bad request, so any error before the first message is an outage. */
    private WorkerFailure explain(JsonNode error) {
        String message = error.path("message").stringValue("");
        int status = error.path("statusCode").intValue(0);
        return switch (error.path("errorType").stringValue("")) {
            case "authentication" ->
                new WorkerFailure(
                        Kind.NOT_SET_UP, "The model's provider refused Copilot CLI's credential. " + SIGN_IN, message);
            case "rate_limit", "quota" ->
                new WorkerFailure(Kind.OUTAGE, "The model's rate limit or quota is used up.", message);
            default ->
                new WorkerFailure(
                        !modelHasSpoken || status == 402 || status == 429 || status >= 500
                                ? Kind.OUTAGE
                                : Kind.UNUSABLE,
                        "Copilot CLI reported an error.",
                        message);
        };
    }

    private static WorkerFailure unusable(String reason) {
        return new WorkerFailure(Kind.UNUSABLE, reason, "");
    }

    /** What made the run fail. Its output is not yet redacted. */
    synchronized Optional<WorkerFailure> fault() {
        return Optional.ofNullable(fault);
    }

    /** Whether the run has cost anything. */
    synchronized boolean modelHasSpoken() {
        return modelHasSpoken;
    }

    synchronized boolean changedFiles() {
        return result != null && !result.at("/usage/codeChanges/filesModified").isEmpty();
    }

    /** The model's last word, once the program has ended well. */
    synchronized String answer() throws Failure {
        if (result == null || result.path("exitCode").intValue(-1) != 0) {
            throw new Failure("Copilot CLI ended without a successful result.");
        }
        if (!turnHasMessage || answer.toString().isBlank()) {
            throw new Failure("The model gave no answer.");
        }
        return answer.toString();
    }
}
