package io.reviewloop.sandbox;

import org.jspecify.annotations.Nullable;

/**
 * Whether a pull request can merge, under branch rules that require resolved threads and passing checks, and that
 * dismiss stale approvals.
 */
public final class FakeMergeState {
    private final SandboxState sandboxState;
    private final FakePullRequest pullRequest;
    private volatile boolean autoMerge;
    private volatile boolean queued;
    private volatile boolean needsApproval;
    private @Nullable String mergeable;

    FakeMergeState(SandboxState sandboxState, FakePullRequest pullRequest) {
        this.sandboxState = sandboxState;
        this.pullRequest = pullRequest;
    }

    /** From now on the pull request merges as soon as the last thread is resolved or the last check passes. */
    public void enableAutoMerge() {
        autoMerge = true;
        pullRequest.touch();
        pullRequest.sendWebhook("auto_merge_enabled");
    }

    /** Adds a branch rule that requires one approval. Copilot's approval counts. */
    public void requireApproval() {
        needsApproval = true;
    }

    public void disableAutoMerge() {
        autoMerge = false;
        pullRequest.touch();
        pullRequest.sendWebhook("auto_merge_disabled");
    }

    public void enqueue() {
        queued = true;
        pullRequest.touch();
        pullRequest.sendWebhook("enqueued");
    }

    public FakeReview approve(FakeAccount person) {
        return giveVerdict(person, "APPROVED", "");
    }

    public FakeReview requestChanges(FakeAccount person, String body) {
        return giveVerdict(person, "CHANGES_REQUESTED", body);
    }

    private FakeReview giveVerdict(FakeAccount person, String verdict, String body) {
        synchronized (sandboxState) {
            FakeReview review = pullRequest.addReview(person, body, pullRequest.head(), null, false);
            review.setVerdict(verdict);
            tryToMerge();
            return review;
        }
    }

    public boolean isApproved() {
        return pullRequest.reviews().stream().anyMatch(review -> review.state().equals("APPROVED"));
    }

    void onPush() {
        baseMoved();
        pullRequest.reviews().stream()
                .filter(review -> review.state().equals("APPROVED"))
                .forEach(FakeReview::dismiss);
        tryToMerge();
    }

    void copyMergeabilityOf(FakeMergeState other) {
        mergeable = other.mergeable;
    }

    void baseMoved() {
        mergeable = null;
    }

    void tryToMerge() {
        if (autoMerge
                && (!needsApproval || isApproved())
                && pullRequest.checks().allPass()
                && pullRequest.threads().stream().allMatch(FakeThread::isResolved)) {
            pullRequest.merge();
        }
    }

    /** As on GitHub, the first query only starts the computation, and returns UNKNOWN. */
    String mergeable() {
        if (mergeable != null) {
            return mergeable;
        }
        mergeable = pullRequest.conflicts() ? "CONFLICTING" : "MERGEABLE";
        return "UNKNOWN";
    }

    boolean isAutoMergeEnabled() {
        return autoMerge;
    }

    boolean isQueued() {
        return queued;
    }
}
