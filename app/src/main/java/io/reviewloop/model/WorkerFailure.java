package io.reviewloop.model;

/**
 * A run of a worker that gave no usable answer.
 *
 * @param reason a sentence of ours, which may be posted on the pull request
 * @param output the worker's own words, which are for operators only. They can quote keys, accounts and addresses
 */
public record WorkerFailure(Kind kind, String reason, String output) {
    public enum Kind {
        /** The model's provider refused or failed, or the program exited with an error and no answer. */
        OUTAGE,
        /** The program cannot be started, or has no login. */
        NOT_SET_UP,
        /** A run was paid for, and timed out or gave an answer that cannot be used. */
        UNUSABLE,
        /** Only a person may ask again, because somebody cancelled the task or it may still be running. */
        NOT_REPEATABLE
    }

    /** The reason, and where operators find the output. It may be posted. */
    public String explanation() {
        return output.isBlank() ? reason : reason + " The loop's page and the service's log have its output.";
    }

    public boolean isUnavailable() {
        return kind == Kind.OUTAGE || kind == Kind.NOT_SET_UP;
    }
}
