package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.ids.CommitId;
import java.time.Instant;
import java.util.Optional;

/** Rules that make the loop yield to what people do to the branch: pushes, conflicts and drafts. */
final class BranchActivityRules {
    private BranchActivityRules() {}

    /** Combines this snapshot with what was tracked from earlier snapshots. */
    static PullRequestTracking updateTracking(RuleInput input) {
        PullRequest now = input.pullRequest();
        PullRequestTracking before =
                requireNonNullElse(input.stored().loop().tracking(), PullRequestTracking.first(now, input.now()));
        boolean sameRun = before.run() == input.run();
        boolean sameHead = before.head().equals(now.headOid());

        return new PullRequestTracking(
                input.run(),
                now.headOid(),
                sameHead ? before.headSince() : input.now(),
                sameRun && (before.headMoved() || !sameHead),
                now.baseBranch(),
                now.draft() && (before.runsAsDraft() || !sameRun),
                now.merging().mergeable() != PullRequest.Mergeable.UNKNOWN
                        ? null
                        : requireNonNullElse(sameHead ? before.undecidedSince() : null, input.now()),
                // Every push to the base makes mergeability unknown for a moment, which must not clear a known
                // conflict.
                now.merging().mergeable() == PullRequest.Mergeable.CONFLICTING
                        || (now.merging().mergeable() == PullRequest.Mergeable.UNKNOWN
                                && before.conflicted()
                                && sameHead
                                && before.baseBranch().equals(now.baseBranch())),
                input.snapshot().checks().state() == Checks.State.UNKNOWN,
                PostPushCheckRules.pushThatPassedChecks(input).orElse(before.judgedPush()),
                input.policy().builds().warnings());
    }

    static Optional<Step> pauseForDraft(RuleInput input) {
        return input.pullRequest().draft() && !input.tracking().runsAsDraft()
                ? Optional.of(new Step.Pause())
                : Optional.empty();
    }

    static Optional<Step> quietPeriod(RuleInput input) {
        if (!input.tracking().headMoved()
                || input.ownPushAtHead().isPresent()
                || input.stored().isPushUnconfirmed()) {
            return Optional.empty();
        }
        return input.waitUntil(
                input.tracking().headSince().plus(input.limits().quietPeriod()),
                new Cause.QuietPeriod(input.limits().quietPeriod()));
    }

    static Optional<Step> inspectFixes(RuleInput input) {
        CommitId since = input.stored().loop().inspectedHead();
        return since == null
                        || since.equals(input.snapshot().head())
                        || input.stored().unrevertedFixes().isEmpty()
                        || input.stored().isPushUnconfirmed()
                ? Optional.empty()
                : Optional.of(new Step.InspectFixes(
                        since, "Checking that our fixes are still in %s.".formatted(input.shortHead())));
    }

    /**
     * The probe detects a push to the head. A push to the base can also clear the conflict, so the wait has a deadline
     * as well.
     */
    static Optional<Step> awaitConflictResolution(RuleInput input) {
        if (input.mode() == Mode.DRY_RUN || !input.tracking().conflicted()) {
            return Optional.empty();
        }
        return Optional.of(new Step.Wait(
                new Cause.MergeConflict(input.pullRequest().baseBranch()),
                input.now().plus(input.backoff(input.tracking().undecidedSince() == null ? 6 : 3))));
    }

    /**
     * Waits for GitHub to compute mergeability, because a conflict would waste a review and make a proof misleading.
     * GitHub may never answer, so the wait is short.
     */
    static Optional<Step> awaitMergeability(RuleInput input) {
        Instant since = input.tracking().undecidedSince();
        return since == null || !input.now().isBefore(since.plus(input.backoff(5)))
                ? Optional.empty()
                : input.waitUntil(input.now().plus(input.backoff(1)), new Cause.MergeabilityUnknown());
    }
}
