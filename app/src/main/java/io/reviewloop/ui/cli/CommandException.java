package io.reviewloop.ui.cli;

/** Thrown when a command cannot continue. The message names the cause and the remedy. */
final class CommandException extends RuntimeException {
    private final boolean outage;

    CommandException(String message) {
        this(message, false);
    }

    private CommandException(String message, boolean outage) {
        super(message);
        this.outage = outage;
    }

    /** Creates a temporary failure, such as a restart of the service causes. It ends when the service is back. */
    static CommandException outage(String message) {
        return new CommandException(message, true);
    }

    /** Also restores the thread's interrupt flag, which was cleared when the InterruptedException was thrown. */
    static CommandException interrupted() {
        Thread.currentThread().interrupt();
        return new CommandException("Interrupted.");
    }

    boolean isOutage() {
        return outage;
    }
}
