package io.reviewloop.sandbox;

import java.time.Instant;

/** A comment in a pull request's conversation. */
public final class FakeIssueComment {
    private final String id;
    private final FakePullRequest pullRequest;
    private final FakeAccount author;
    private final Instant createdAt;
    private final ReadLagSimulator.LaggedValue<String> body;

    FakeIssueComment(
            String id,
            FakePullRequest pullRequest,
            FakeAccount author,
            ReadLagSimulator.LaggedValue<String> body,
            Instant createdAt) {
        this.createdAt = createdAt;
        this.id = id;
        this.pullRequest = pullRequest;
        this.author = author;
        this.body = body;
    }

    public String body() {
        return body.latest();
    }

    String shownBody() {
        return body.shown();
    }

    void edit(String newBody) {
        body.set(newBody);
        pullRequest.touch();
        pullRequest.webhooks().comment(this, "edited");
    }

    String id() {
        return id;
    }

    FakePullRequest pullRequest() {
        return pullRequest;
    }

    FakeAccount author() {
        return author;
    }

    Instant createdAt() {
        return createdAt;
    }
}
