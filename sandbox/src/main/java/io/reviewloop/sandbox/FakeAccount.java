package io.reviewloop.sandbox;

/** A GitHub user or bot that writes on a pull request. */
public record FakeAccount(String login, Kind kind, boolean canPush) {
    public enum Kind {
        USER,
        BOT,
        DELETED
    }

    /** The owner of {@link Sandbox#TOKEN}. */
    public static final FakeAccount TOKEN_OWNER = new FakeAccount("token-owner", Kind.USER, true);

    public static final FakeAccount AUTHOR = writer("author");
    public static final FakeAccount COPILOT = new FakeAccount("copilot-pull-request-reviewer", Kind.BOT, false);
    public static final FakeAccount DELETED = new FakeAccount("ghost", Kind.DELETED, false);

    public static FakeAccount writer(String login) {
        return new FakeAccount(login, Kind.USER, true);
    }

    public static FakeAccount outsider(String login) {
        return new FakeAccount(login, Kind.USER, false);
    }

    public static FakeAccount bot(String login) {
        return new FakeAccount(login, Kind.BOT, true);
    }
}
