package io.reviewloop.worker.cli;

import io.reviewloop.guard.GuardDenial;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.worker.ModelSpend;
import io.reviewloop.worker.Worker.TaskFailedException;
import io.reviewloop.worker.WorkerAnswerParser;
import io.reviewloop.worker.WorkerFailure;
import io.reviewloop.worker.WorkerFailure.Kind;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;

/**
 * Follows the events that a CLI prints, one JSON object on each line. The exit code is not enough: a CLI can exit with 0
 * when it is aborted, and never stops a model that keeps calling tools. A subclass translates one CLI's events into
 * calls of the {@code on} methods, and ignores the events that it does not know.
 */
abstract sealed class CliEventReader permits CopilotEventReader, ClaudeCodeEventReader, CodexEventReader {
    private final CliDescription description;
    private final int maxTurns;
    private final GuardHook hook;
    private final List<String> refusals = new ArrayList<>();
    private long lastEventAt = System.nanoTime();
    private int turns;
    private boolean modelHasResponded;
    private boolean changedFiles;
    private @Nullable String answer;
    private @Nullable WorkerFailure violation;
    private @Nullable WorkerFailure reportedError;
    private @Nullable WorkerFailure errorBeingRetried;

    CliEventReader(CliDescription description, int maxTurns, GuardHook hook) {
        this.description = description;
        this.maxTurns = maxTurns;
        this.hook = hook;
    }

    static CliEventReader create(CliDescription description, int maxTurns, GuardHook hook) {
        return switch (description.events()) {
            case COPILOT -> new CopilotEventReader(description, maxTurns, hook);
            case CLAUDE_CODE -> new ClaudeCodeEventReader(description, maxTurns, hook);
            case CODEX -> new CodexEventReader(description, maxTurns, hook);
        };
    }

    abstract void read(JsonNode event);

    /** Returns what the run used of each model, as far as the CLI has reported it. The run may have failed. */
    abstract List<ModelSpend.Usage> usage(CliHome home) throws IOException;

    /** Throws if the files that the CLI left show that the guard's hook did not work. */
    void verifyTranscript(CliHome home) throws TaskFailedException, IOException {}

    /**
     * Processes the next line, and returns whether the CLI may go on. After an error of its own it may, because it then
     * reports its usage and exits.
     */
    final synchronized boolean accept(String line) {
        lastEventAt = System.nanoTime();
        if (violation == null && !line.isBlank()) {
            try {
                read(WorkerAnswerParser.parseSingleObject(line));
            } catch (TaskFailedException notAnObject) {
                violation = new WorkerFailure(
                        Kind.UNUSABLE, description.title() + " printed a line that is not one JSON object.", line);
            }
        }
        return violation == null;
    }

    final void onTurn() {
        if (++turns > maxTurns) {
            onViolation("The model had no answer after %s (%s)."
                    .formatted(TextFormat.count(maxTurns, "turn"), description.setting("max-turns")));
        }
    }

    final void onModelResponse() {
        modelHasResponded = true;
        errorBeingRetried = null;
    }

    /** A tool call has run. {@code hookNames} are the names under which the hook may have been asked about it. */
    final void onToolCall(String... hookNames) {
        if (Stream.of(hookNames).noneMatch(hook::useDecisionFor)) {
            onViolation(
                    description.title() + " made a tool call that did not pass the guard, so its work is not used.");
        }
    }

    /** The CLI has told the model, in these words, that a call was not run. */
    final void onRefusedCall(String message) {
        refusals.add(message);
    }

    /** Returns whether the CLI reported that it did not run the denied call. */
    synchronized boolean wasDenialEnforced(GuardDenial denial) {
        return refusals.stream().anyMatch(message -> message.contains(denial.id()));
    }

    final void onFileChange() {
        changedFiles = true;
    }

    /** The CLI has ended with this answer, or without success if it is null. */
    final void onResult(@Nullable String lastMessage) {
        answer = lastMessage;
    }

    /** {@code errorText} is what the description's patterns are matched against. */
    final void onError(String errorText, String message) {
        reportedError = classify(errorText, message);
    }

    final void onRetry(String errorText, String message) {
        errorBeingRetried = classify(errorText, message);
    }

    final void onViolation(String reason) {
        violation = new WorkerFailure(Kind.UNUSABLE, reason, "");
    }

    /**
     * Any error before the first message counts as an outage, because some providers report an empty credit balance as
     * a bad request.
     */
    private WorkerFailure classify(String errorText, String message) {
        return description
                .recognise(errorText)
                .map(known -> new WorkerFailure(known.kind(), known.reason(), message))
                .orElseGet(() -> new WorkerFailure(
                        modelHasResponded ? Kind.UNUSABLE : Kind.OUTAGE,
                        description.title() + " reported an error.",
                        message));
    }

    /** Returns why the run failed. The failure's output is not redacted yet. */
    final synchronized Optional<WorkerFailure> failure() {
        if (hook.hasFailed()) {
            onViolation("The guard could not decide on a tool call; the service's log says why.");
        }
        return Optional.ofNullable(violation != null ? violation : reportedError);
    }

    /** Returns the provider's error, if the CLI was still waiting to repeat its request. */
    final synchronized Optional<WorkerFailure> errorBeingRetried() {
        return Optional.ofNullable(errorBeingRetried);
    }

    /** Returns how long the CLI has printed nothing. */
    final synchronized Duration silence() {
        return Duration.ofNanos(System.nanoTime() - lastEventAt);
    }

    /** Returns whether the model has sent a message, which means that the run has cost something. */
    final synchronized boolean modelHasResponded() {
        return modelHasResponded;
    }

    final synchronized boolean changedFiles() {
        return changedFiles;
    }

    /** Returns the model's final answer. Throws if the CLI did not end successfully or the model gave no answer. */
    final synchronized String answer() throws TaskFailedException {
        if (answer == null) {
            throw new TaskFailedException(description.title() + " ended without a successful result.");
        }
        if (answer.isBlank()) {
            throw new TaskFailedException("The model gave no answer.");
        }
        return answer;
    }
}
