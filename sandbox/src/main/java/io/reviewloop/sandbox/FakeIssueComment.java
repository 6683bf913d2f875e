package io.reviewloop.sandbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A comment in a pull request's conversation. */
public final class FakeIssueComment {
    private final String id;
    private final FakePullRequest pullRequest;
    private final FakeAccount author;
    private final Instant createdAt;
    private final SandboxState sandboxState;
    private final FakeReactions reactions;
    private final ReadLagSimulator.LaggedValue<Version> version;

    /** {@code editor} is null until the first edit. */
    record Version(String body, Instant writtenAt, @Nullable FakeAccount editor) {}

    FakeIssueComment(
            String id, SandboxState sandboxState, FakePullRequest pullRequest, FakeAccount author, String body) {
        this.createdAt = sandboxState.now();
        this.id = id;
        this.sandboxState = sandboxState;
        this.pullRequest = pullRequest;
        this.author = author;
        this.reactions = new FakeReactions(sandboxState);
        this.version = sandboxState.lag().value(new Version(body, createdAt, null));
    }

    public String body() {
        return version.latest().body();
    }

    Version shown() {
        return version.shown();
    }

    FakeReactions reactions() {
        return reactions;
    }

    /** On GitHub's pages, anyone with write access can edit anyone's comment. */
    public void edit(FakeAccount editor, String newBody) {
        version.set(new Version(newBody, sandboxState.now(), editor));
        pullRequest.touch();
        pullRequest.webhooks().comment(this, "edited");
    }

    String id() {
        return id;
    }

    FakePullRequest pullRequest() {
        return pullRequest;
    }

    public FakeAccount author() {
        return author;
    }

    Instant createdAt() {
        return createdAt;
    }
}
