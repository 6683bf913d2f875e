package io.reviewloop.loop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.PullRequest;
import io.reviewloop.platform.ids.CommitId;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How the pull request has changed across snapshots, which a single snapshot cannot show.
 *
 * @param headMoved whether the head was pushed during this run rather than before it
 *
 * @param runsAsDraft whether a person started this run on a draft, and the pull request has been a draft ever since
 * @param undecidedSince set while GitHub is computing whether there is a conflict
 * @param conflicted GitHub's last result for this head and base branch
 * @param judgedPush the latest change that the checks had to verify, and that passed them
 * @param warnings warnings about the repository's settings file and commands on the base branch, and about
 *     bots that it does not list
 * @param reviewers where each listed reviewer stands on this head
 * @param rounds null while Copilot is the only reviewer, and each of its reviews is a round
 */
public record PullRequestTracking(
        int run,
        CommitId head,
        Instant headSince,
        boolean headMoved,
        String baseBranch,

        boolean runsAsDraft,
        @Nullable Instant undecidedSince,
        boolean conflicted,
        boolean checksUnknown,
        @Nullable Long judgedPush,
        List<String> warnings,
        List<ReviewerStatus> reviewers,
        @Nullable CountedHeads rounds) {

    /** A value stored by release 0.1.0 has no warnings and no reviewers. */
    public PullRequestTracking {
        warnings = requireNonNullElse(warnings, List.of());
        reviewers = requireNonNullElse(reviewers, List.of());
    }
    /** The initial value at registration, before the first run. */
    public static PullRequestTracking first(PullRequest pullRequest, Instant now) {
        return new PullRequestTracking(
                0,
                pullRequest.headOid(),
                now,
                false,
                pullRequest.baseBranch(),
                pullRequest.draft(),
                null,
                false,
                false,
                null,
                List.of(),
                List.of(),
                null);
    }

    public PullRequestTracking with(List<ReviewerStatus> reviewers, @Nullable CountedHeads rounds) {
        return new PullRequestTracking(
                run,
                head,
                headSince,
                headMoved,
                baseBranch,
                runsAsDraft,
                undecidedSince,
                conflicted,
                checksUnknown,
                judgedPush,
                warnings,
                reviewers,
                rounds);
    }
}
