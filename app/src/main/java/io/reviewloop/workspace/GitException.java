package io.reviewloop.workspace;

/** A git command that failed. */
public final class GitException extends RuntimeException {
    public enum Kind {
        /** The remote did not answer properly, which should pass. A push may have landed. */
        UNREACHABLE,
        /** The remote does not know the token: it is wrong, expired or revoked. */
        UNAUTHORIZED,
        /** The token may not do this. */
        DENIED,
        OTHER
    }

    private final Kind kind;

    public GitException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    /** Whether git's words point at a damaged mirror. */
    public boolean suggestsDamage() {
        return GitErrors.mentionsDamage(String.valueOf(getMessage()));
    }
}
