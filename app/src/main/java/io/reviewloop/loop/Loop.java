package io.reviewloop.loop;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.NodeId;
import io.reviewloop.review.Effort;
import io.reviewloop.review.ReviewerRoles;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * ReviewLoop's work on one registered pull request.
 *
 * @param run increases each time a person resumes or restarts the loop; limits and hand-offs apply to one run
 * @param version the fencing token: a pass may write only while this is the version that it claimed
 * @param failures the number of consecutive failed passes, which sets the back-off. The database also counts which of them were faults: an outage must not use up the few tries that a fault gets
 * @param unfinishedPasses counts this pass, and those just before it that died without recording anything. Unlike {@code failures}, it is raised before the pass, so that it survives a crash
 * @param pushBlocker why no fix can be pushed in this run
 * @param inspectedHead the last head at which our fixes were known to be in place
 */
public record Loop(
        long id,
        NodeId nodeId,
        PullRequestRef ref,
        String url,
        String title,
        String author,
        Options options,
        LoopStatus status,
        int run,
        long version,
        int failures,
        int unfinishedPasses,
        Cause.@Nullable HandOff pushBlocker,
        @Nullable NodeId statusCommentId,
        @Nullable PullRequestTracking tracking,
        @Nullable CommitId inspectedHead,
        @Nullable SentCommitStatus commitStatus,
        Instant runStartedAt,
        Instant createdAt,
        Instant updatedAt) {
    /** Whether the loop could write again without anyone asking, and so can be paused or stopped. */
    public boolean isLive() {
        LoopState state = status.state();
        return !state.hasEnded()
                || status.watch() == MonitoringMode.REOPENING
                || status.watch() == MonitoringMode.CHECKS
                || (options.follow() && (state == LoopState.CONVERGED || state == LoopState.HANDED_OFF));
    }

    /** Whether polling or a webhook can start a pass over this inactive loop. */
    public boolean isMonitored() {
        return status.watch() != MonitoringMode.NONE && options.mode() != Mode.DRY_RUN;
    }

    /** A loop that a person stopped keeps its state when its pull request is closed, and is no longer monitored. */
    public boolean hasClosedPullRequest() {
        return status.state() == LoopState.CLOSED
                || (status.state() == LoopState.STOPPED && options.mode() != Mode.DRY_RUN && !isMonitored());
    }

    /**
     * The options given at registration.
     *
     * @param follow whether to keep monitoring after convergence, and handle new pushes, reviews and comments
     * @param allowConfidential whether the code may go to models despite an embargo or a security advisory
     */
    public record Options(
            Mode mode, boolean singleIteration, @Nullable Effort effort, boolean follow, boolean allowConfidential) {
        public static Options of(Mode mode) {
            return new Options(mode, false, null, false, false);
        }
    }

    /** The roles that applied at the last pass, for callers that do not read the repository's file. */
    public ReviewerRoles reviewerRoles() {
        return ReviewerStatus.rolesOf(reviewers());
    }

    /** Where each listed reviewer stood at the last pass while the loop ran. */
    public List<ReviewerStatus> reviewers() {
        return tracking == null ? List.of() : tracking.reviewers();
    }
}
