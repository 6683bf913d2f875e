package io.reviewloop.sandbox;

/** Somebody who writes on a pull request. */
public record Account(String login, Kind kind, boolean canPush) {
    public enum Kind {
        USER,
        BOT,
        DELETED
    }

    /** The owner of {@link Sandbox#TOKEN}. */
    public static final Account TOKEN_OWNER = new Account("token-owner", Kind.USER, true);

    public static final Account AUTHOR = writer("author");
    public static final Account COPILOT = new Account("copilot-pull-request-reviewer", Kind.BOT, false);
    public static final Account DELETED = new Account("ghost", Kind.DELETED, false);

    public static Account writer(String login) {
        return new Account(login, Kind.USER, true);
    }

    public static Account outsider(String login) {
        return new Account(login, Kind.USER, false);
    }

    public static Account bot(String login) {
        return new Account(login, Kind.BOT, true);
    }
}
