package io.reviewloop.loop;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.Checks;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.ReviewReport;
import io.reviewloop.review.ReviewerRole;
import io.reviewloop.review.ReviewerRoles;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The evidence that a loop converged, or what it shipped. After a single iteration or a revert, the review may be of
 * another commit than the head, or absent.
 *
 * @param escalated the findings that needed a person at that time
 * @param checks the head's checks
 * @param revertedRounds the rounds whose commits were reverted before the loop shipped
 * @param unverifiedCommits our commits that neither a command nor a check has verified
 * @param unreadFiles the files that the review says were not read; null if it mentions none
 * @param findingsWithoutDefect the findings of the review, if they let the loop end under {@code converge-on: no-defects}:
 *     none claimed a defect, and none left anything to push. Empty if the review raised nothing new
 * @param reviewers where each required and optional reviewer stood. Empty in a proof of an earlier release, which is Copilot's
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
        ReviewReport.@Nullable UnreadFiles unreadFiles,
        List<ReproducedDefect> reproduced,
        List<Long> findingsWithoutDefect,
        List<ReviewerStatus> reviewers) {
    /** The test failed before the commit that fixes the finding, and passes with it. */
    public record ReproducedDefect(long findingId, String test, CommitId commit) {}

    /** A stored proof may lack the components after {@code singleIteration}. */
    public Proof {
        checks = requireNonNullElse(checks, Checks.UNKNOWN);
        revertedRounds = requireNonNullElse(revertedRounds, List.of());
        unverifiedCommits = requireNonNullElse(unverifiedCommits, List.of());
        reproduced = requireNonNullElse(reproduced, List.of());
        findingsWithoutDefect = requireNonNullElse(findingsWithoutDefect, List.of());
        reviewers = requireNonNullElse(reviewers, List.of());
    }

    /** Whether every required reviewer has read this very commit, and the loop converged on it. */
    public boolean isReadByEveryRequiredReviewer(CommitId head) {
        return head.equals(headOid)
                && head.equals(reviewCommitOid)
                && !singleIteration
                && revertedRounds.isEmpty()
                && reviewers.stream().allMatch(each -> each.read() || each.role() != ReviewerRole.REQUIRED);
    }

    public boolean hasOtherReviewers() {
        return ReviewerStatus.hasOthersThanCopilot(reviewers);
    }

    /** Whether the proof has evidence from each reviewer that these settings require, which may be newer than it. */
    public boolean covers(ReviewerRoles roles) {
        return roles.entries().stream()
                .filter(entry -> entry.role() == ReviewerRole.REQUIRED)
                .allMatch(entry -> reviewers.isEmpty()
                        ? entry.isCopilot()
                        : reviewers.stream()
                                .anyMatch(each -> each.read() && each.name().equals(entry.name())));
    }
}
