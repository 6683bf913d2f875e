package io.reviewloop.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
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
 * @param warnings about the repository's file and commands, as the base branch had them
 */
public record Sighting(
        int run,
        CommitId head,
        Instant headSince,
        boolean headMoved,
        String baseBranch,
        int staleReviews,
        boolean runsAsDraft,
        @Nullable Instant undecidedSince,
        boolean conflicted,
        boolean checksUnknown,
        @Nullable Long judgedPush,
        List<String> warnings) {

    /** One that release 0.1.0 stored has no warnings. */
    public Sighting {
        warnings = requireNonNullElse(warnings, List.of());
    }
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
                null,
                List.of());
    }
}
