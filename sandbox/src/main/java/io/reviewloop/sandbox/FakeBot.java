package io.reviewloop.sandbox;

import java.util.List;

/** A bot on one pull request that only opens threads, as a linter does. */
public class FakeBot {
    final SandboxState sandboxState;
    final FakePullRequest pullRequest;
    private final FakeAccount account;
    private volatile boolean acknowledges;

    FakeBot(SandboxState sandboxState, FakePullRequest pullRequest, String login) {
        this.sandboxState = sandboxState;
        this.pullRequest = pullRequest;
        this.account = FakeAccount.bot(login);
    }

    public FakeAccount account() {
        return account;
    }

    /** Opens these threads on the head, in a review with no body. */
    public List<FakeThread> opens(InlineComment... inline) {
        return pullRequest.review(account, "", inline);
    }

    /** From now on the bot answers each reply in its own threads. */
    public void acknowledgeReplies() {
        acknowledges = true;
    }

    String acknowledgement(String reply) {
        return "Noted, thank you.";
    }

    /** The answer comes at once, so that it is there before whoever replied can resolve the thread. */
    void onReply(FakeThread thread, FakeAccount author, String body) {
        if (acknowledges && !author.equals(account) && thread.author().equals(account)) {
            thread.addReply(account, acknowledgement(body));
        }
    }

    void onComment(FakeIssueComment comment) {}

    void onPush() {}
}
