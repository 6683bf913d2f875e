package io.reviewloop.cli;

/** Why a command cannot go on. The message names the cause and the remedy. */
final class Failure extends RuntimeException {
    private final boolean outage;

    Failure(String message) {
        this(message, false);
    }

    private Failure(String message, boolean outage) {
        super(message);
        this.outage = outage;
    }

    /** A failure that a restart of the service causes, and that its return ends. */
    static Failure outage(String message) {
        return new Failure(message, true);
    }

    /** Sets the thread's flag again, which catching the interrupt has cleared. */
    static Failure interrupted() {
        Thread.currentThread().interrupt();
        return new Failure("Interrupted.");
    }

    boolean isOutage() {
        return outage;
    }
}
