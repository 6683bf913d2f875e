package io.reviewloop.model;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * What one snapshot cannot show: how the pull request has changed while we watched.
 *
 * @param headMoved whether the head came during this run, rather than before it
 * @param staleReviews how many of Copilot's reviews were of a diff against an earlier base branch
 * @param runsAsDraft whether a person started this run on a draft, which it has been ever since
 * @param undecidedSince set while GitHub is working out whether there is a conflict
 * @param conflicted as GitHub last decided it for this head and base branch
 * @param judgedPush the latest change that was left to the checks, and has passed them
 */
public record Sighting(
        int run,
        String head,
        Instant headSince,
        boolean headMoved,
        String baseBranch,
        int staleReviews,
        boolean runsAsDraft,
        @Nullable Instant undecidedSince,
        boolean conflicted,
        boolean checksUnknown,
        @Nullable Long judgedPush) {
    /** As registration finds it, ahead of the first run. */
    public static Sighting first(PullRequest pullRequest, Instant now) {
        return new Sighting(
                0,
                pullRequest.headOid(),
                now,
                false,
                pullRequest.baseBranch(),
                0,
                pullRequest.draft(),
                null,
                false,
                false,
                null);
    }
}
