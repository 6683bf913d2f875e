package io.reviewloop.worker.model;

/** A tool call that cannot be carried out. The model receives the message, and may try again. */
final class ToolException extends Exception {
    ToolException(String message) {
        super(message);
    }
}
