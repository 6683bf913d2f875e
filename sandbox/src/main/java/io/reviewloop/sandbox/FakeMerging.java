package io.reviewloop.sandbox;

import org.jspecify.annotations.Nullable;

/** Whether a pull request can merge, under rules that want resolved threads and green checks and dismiss stale approvals. */
public final class FakeMerging {
    private final World world;
    private final FakePullRequest pullRequest;
    private volatile boolean automatic;
    private volatile boolean queued;
    private volatile boolean needsApproval;
    private @Nullable String mergeable;

    FakeMerging(World world, FakePullRequest pullRequest) {
        this.world = world;
        this.pullRequest = pullRequest;
    }

    /** From now on it merges as soon as the last thread is resolved, or the last check passes. */
    public void enableAutoMerge() {
        automatic = true;
        pullRequest.touch();
        pullRequest.announce("auto_merge_enabled");
    }

    /** A branch rule wants one approval, and Copilot's counts. */
    public void requireApproval() {
        needsApproval = true;
    }

    public void disableAutoMerge() {
        automatic = false;
        pullRequest.touch();
        pullRequest.announce("auto_merge_disabled");
    }

    public void enqueue() {
        queued = true;
        pullRequest.touch();
        pullRequest.announce("enqueued");
    }

    public FakeReview approve(Account person) {
        return giveVerdict(person, "APPROVED", "");
    }

    public FakeReview requestChanges(Account person, String body) {
        return giveVerdict(person, "CHANGES_REQUESTED", body);
    }

    private FakeReview giveVerdict(Account person, String verdict, String body) {
        synchronized (world) {
            FakeReview review = pullRequest.addReview(person, body, pullRequest.head(), null, false);
            review.setVerdict(verdict);
            tryToMerge();
            return review;
        }
    }

    public boolean isApproved() {
        return pullRequest.reviews().stream().anyMatch(review -> review.state().equals("APPROVED"));
    }

    void pushed() {
        baseMoved();
        pullRequest.reviews().stream()
                .filter(review -> review.state().equals("APPROVED"))
                .forEach(FakeReview::dismiss);
        tryToMerge();
    }

    void baseMoved() {
        mergeable = null;
    }

    void tryToMerge() {
        if (automatic
                && (!needsApproval || isApproved())
                && pullRequest.checks().allPass()
                && pullRequest.threads().stream().allMatch(FakeThread::isResolved)) {
            pullRequest.merge();
        }
    }

    /** As on GitHub, the first question only starts the work. */
    String mergeable() {
        if (mergeable != null) {
            return mergeable;
        }
        mergeable = pullRequest.conflicts() ? "CONFLICTING" : "MERGEABLE";
        return "UNKNOWN";
    }

    boolean isAutomatic() {
        return automatic;
    }

    boolean isQueued() {
        return queued;
    }
}
