package io.reviewloop.worker;

import io.reviewloop.platform.messages.TextFormat;
import java.time.Duration;

/**
 * A run of a worker that gave no usable answer.
 *
 * @param reason a sentence written by ReviewLoop
 * @param output the worker's raw output. It is for operators only, because it can contain keys, accounts and addresses
 */
public record WorkerFailure(Kind kind, String reason, String output) {
    public enum Kind {
        /** The model's provider refused or failed, or the program exited with an error and no answer. */
        OUTAGE,
        /** The program cannot be started, or has no login. */
        NOT_SET_UP,
        /** The run was paid for, but timed out or gave an answer that cannot be used. */
        UNUSABLE,
        /** Only a person may retry, because somebody cancelled the task or it may still be running. */
        NOT_REPEATABLE
    }

    /**
     * A provider that accepts a request and never answers is down, so a fallback may take over. One that kept answering
     * was paid for a task that is too long, which another try would only repeat.
     *
     * @param silence how long the run had waited for the provider when its time was up
     */
    public static WorkerFailure timedOut(String subject, Duration timeout, Duration silence) {
        String limit = TextFormat.duration(timeout);
        return silence.multipliedBy(2).compareTo(timeout) > 0
                ? new WorkerFailure(
                        Kind.OUTAGE,
                        "%s got no response from the model's provider for most of %s. If the model is that slow, raise reviewloop.worker.timeout."
                                .formatted(subject, limit),
                        "")
                : new WorkerFailure(
                        Kind.UNUSABLE,
                        "%s took longer than %s (reviewloop.worker.timeout).".formatted(subject, limit),
                        "");
    }

    public boolean isUnavailable() {
        return kind == Kind.OUTAGE || kind == Kind.NOT_SET_UP;
    }
}
