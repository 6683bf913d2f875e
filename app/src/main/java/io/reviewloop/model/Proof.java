package io.reviewloop.model;

import static java.util.Objects.requireNonNullElse;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Why a loop counts as converged, or what it shipped. After a single iteration or a revert the review need not be of the
 * head, and may be absent.
 *
 * @param escalated the findings that needed a person then
 * @param checks the head's
 * @param unverifiedCommits those of our commits that neither a command nor a check has verified
 * @param unreadFiles what that review says that Copilot did not read; null if it names nothing
 */
public record Proof(
        CommitId headOid,
        @Nullable CommitId reviewCommitOid,
        @Nullable Instant submittedAt,
        @Nullable String reviewUrl,
        List<Long> escalated,
        boolean singleIteration,
        Checks checks,
        List<Integer> revertedRounds,
        List<CommitId> unverifiedCommits,
        Report.@Nullable UnreadFiles unreadFiles) {
    /** A stored proof may lack the last four. */
    public Proof {
        checks = requireNonNullElse(checks, Checks.UNKNOWN);
        revertedRounds = requireNonNullElse(revertedRounds, List.of());
        unverifiedCommits = requireNonNullElse(unverifiedCommits, List.of());
    }
}
