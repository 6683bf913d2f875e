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
 * @param passingHead the last commit known to pass verification
 */
public record Loop(
        long id,
        String nodeId,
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
        @Nullable String passingHead,
        @Nullable String statusCommentId,
        Instant createdAt,
        Instant updatedAt) {
    public record Options(
            Mode mode, boolean singleIteration, @Nullable Effort effort) {}
}
