package io.reviewloop.sandbox;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** A review, which is a draft until it is submitted. */
public final class FakeReview {
    record Content(
            FakeAccount author,
            String body,
            String commit,
            @Nullable String effort) {}

    private final String id;
    private final SandboxState sandboxState;
    private final FakePullRequest pullRequest;
    private final Content content;
    private volatile @Nullable Instant submittedAt;
    private volatile String verdict = "COMMENTED";
    private volatile String shownCommit;

    FakeReview(String id, SandboxState sandboxState, FakePullRequest pullRequest, Content content) {
        this.id = id;
        this.sandboxState = sandboxState;
        this.pullRequest = pullRequest;
        this.content = content;
        this.shownCommit = content.commit();
    }

    /** The commit that the API reports. After a force-push, it is not the commit that was reviewed. */
    String shownCommit() {
        return shownCommit;
    }

    void pointAt(String commit) {
        shownCommit = commit;
    }

    public void submit() {
        submittedAt = sandboxState.now();
        pullRequest.touch();
        sandboxState.webhooks().review(this, "submitted");
    }

    public void dismiss() {
        setVerdict("DISMISSED");
    }

    void setVerdict(String state) {
        verdict = state;
        pullRequest.touch();
        sandboxState.webhooks().review(this, state.equals("DISMISSED") ? "dismissed" : "submitted");
    }

    String state() {
        return isDraft() ? "PENDING" : verdict;
    }

    public boolean isDraft() {
        return submittedAt == null;
    }

    String id() {
        return id;
    }

    FakePullRequest pullRequest() {
        return pullRequest;
    }

    Content content() {
        return content;
    }

    @Nullable
    Instant submittedAt() {
        return submittedAt;
    }
}
