package io.reviewloop.workspace.git;

/** A git command that failed. */
public final class GitException extends RuntimeException {
    public enum Kind {
        /** The remote did not answer properly, which is probably temporary. A push may still have succeeded. */
        UNREACHABLE,
        /** The remote rejected the token: it is wrong, expired or revoked. */
        UNAUTHORIZED,
        /** The token lacks the permission. */
        DENIED,
        OTHER
    }

    private final Kind kind;

    public GitException(String message) {
        this(Kind.OTHER, message);
    }

    public GitException(Kind kind, String message) {
        super(message);
        this.kind = kind;
    }

    public Kind kind() {
        return kind;
    }

    public boolean suggestsDamage() {
        return GitErrorClassifier.mentionsDamage(String.valueOf(getMessage()));
    }
}
