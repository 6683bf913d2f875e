package io.reviewloop.worker;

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

    public boolean isUnavailable() {
        return kind == Kind.OUTAGE || kind == Kind.NOT_SET_UP;
    }
}
