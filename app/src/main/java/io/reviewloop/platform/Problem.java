package io.reviewloop.platform;

/** An error that a person can correct. The message names the cause and the remedy, and is shown unchanged. */
public final class Problem extends RuntimeException {
    public enum Kind {
        INVALID,
        UNAUTHENTICATED,
        FORBIDDEN,
        NOT_FOUND,
        CONFLICT,
        TOO_LARGE,
        REFUSED,
        UPSTREAM,
        UNAVAILABLE
    }

    private final Kind kind;

    public Problem(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public static Problem invalid(String message) {
        return new Problem(Kind.INVALID, message);
    }

    public static Problem noLoop(long id) {
        return notFound("There is no loop %d. `reviewloop list` shows the loops.".formatted(id));
    }

    public static Problem notFound(String message) {
        return new Problem(Kind.NOT_FOUND, message);
    }

    public static Problem conflict(String message) {
        return new Problem(Kind.CONFLICT, message);
    }

    /** Creates a temporary failure, which may be gone at the next attempt. */
    public static Problem unavailable(String message) {
        return new Problem(Kind.UNAVAILABLE, message);
    }

    public Kind kind() {
        return kind;
    }
}
