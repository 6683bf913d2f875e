package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * A registered pull request.
 *
 * @param run goes up each time a person resumes or restarts the loop; limits and hand-offs hold for one run
 * @param version the fence: a pass may record only while this is the version that it claimed
 * @param failures passes that have failed in a row
 * @param unfinishedPasses this pass, and those just before it that died without recording anything
 * @param obstacle why no fix can be pushed in this run
 * @param obstacleLog an excerpt of the build that failed, if that is the obstacle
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
        Status status,
        int run,
        long version,
        int failures,
        int unfinishedPasses,
        @Nullable String obstacle,
        @Nullable String obstacleLog,
        @Nullable NodeId statusCommentId,
        @Nullable Sighting sighting,
        @Nullable CommitId inspectedHead,
        Instant runStartedAt,
        Instant createdAt,
        Instant updatedAt) {
    /** Whether it could start writing again with nobody asking, and so is there to be paused or stopped. */
    public boolean isLive() {
        LoopState state = status.state();
        return !state.hasEnded()
                || status.watch() == Watch.REOPENING
                || status.watch() == Watch.CHECKS
                || (options.follow() && (state == LoopState.CONVERGED || state == LoopState.HANDED_OFF));
    }

    /**
     * What was asked for at registration.
     *
     * @param follow whether to go on watching once converged, and take up whatever comes
     * @param allowConfidential whether an embargo or a security advisory is no reason to keep it from models
     */
    public record Options(
            Mode mode, boolean singleIteration, @Nullable Effort effort, boolean follow, boolean allowConfidential) {
        public static Options of(Mode mode) {
            return new Options(mode, false, null, false, false);
        }
    }
}
