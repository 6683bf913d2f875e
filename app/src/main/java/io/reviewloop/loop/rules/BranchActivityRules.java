package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.github.Checks;
import io.reviewloop.github.PullRequest;
import io.reviewloop.github.UnlistedBot;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Mode;
import io.reviewloop.loop.PullRequestTracking;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Optional;

/** Rules that make the loop yield to what people do to the branch: pushes, conflicts and drafts. */
final class BranchActivityRules {
    private BranchActivityRules() {}

    /** Combines this snapshot with what was tracked from earlier snapshots. */
    static PullRequestTracking updateTracking(RuleInput input) {
        PullRequest now = input.pullRequest();
        PullRequestTracking before =
                requireNonNullElse(input.loop().tracking(), PullRequestTracking.first(now, input.now()));
        boolean sameRun = before.run() == input.run();
        boolean sameHead = before.head().equals(now.headOid());

        PullRequest.Mergeable mergeable = now.merging().mergeable();
        boolean undecided = mergeable == PullRequest.Mergeable.UNKNOWN;
        // A push to the base briefly makes mergeability unknown, which must not clear a known conflict.
        boolean stillConflicted = undecided
                && before.conflicted()
                && sameHead
                && before.baseBranch().equals(now.baseBranch());
        return new PullRequestTracking(
                input.run(),
                now.headOid(),
                sameHead ? before.headSince() : input.now(),
                sameRun && (before.headMoved() || !sameHead),
                now.baseBranch(),
                now.draft() && (before.runsAsDraft() || !sameRun),
                undecided ? requireNonNullElse(sameHead ? before.undecidedSince() : null, input.now()) : null,
                mergeable == PullRequest.Mergeable.CONFLICTING || stillConflicted,
                input.snapshot().checks().state() == Checks.State.UNKNOWN,
                PostPushCheckRules.pushThatPassedChecks(input).orElse(before.judgedPush()),
                warnings(input),
                before.reviewers(),
                before.rounds());
    }

    private static List<String> warnings(RuleInput input) {
        return Lists.concat(
                input.policy().builds().warnings(),
                UnlistedBot.on(input.snapshot(), input.roles()).stream()
                        .map(bot -> bot.notice() + " " + bot.remedy())
                        .toList());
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
        Duration period = input.limits().quietPeriod();
        return input.waitUntil(input.tracking().headSince().plus(period), new Cause.QuietPeriod(period));
    }

    /** A fix that is known only from a marker can be reverted like any other, so it is looked for too. */
    static Optional<Step> inspectFixes(RuleInput input) {
        StoredLoop stored = input.stored();
        CommitId since = input.loop().inspectedHead();
        boolean hasFixes = (since != null && !stored.unrevertedFixes().isEmpty())
                || !stored.fixedByUnknownCommits().isEmpty();
        if (!hasFixes || input.head().equals(since) || stored.isPushUnconfirmed()) {
            return Optional.empty();
        }
        return Optional.of(new Step.InspectFixes(
                requireNonNullElse(since, input.head()),
                "Checking that our fixes are still in %s."
                        .formatted(input.head().abbreviated())));
    }

    /** The wait has a deadline, because the probe misses a push to the base that clears the conflict. */
    static Optional<Step> awaitConflictResolution(RuleInput input) {
        if (input.mode() == Mode.DRY_RUN || !input.tracking().conflicted()) {
            return Optional.empty();
        }
        return Optional.of(new Step.Wait(
                new Cause.MergeConflict(input.pullRequest().baseBranch()),
                input.now().plus(input.backoff(input.tracking().undecidedSince() == null ? 6 : 3))));
    }

    /** A conflict would waste a review and make a proof misleading. The wait is short, as GitHub may not answer. */
    static Optional<Step> awaitMergeability(RuleInput input) {
        Instant since = input.tracking().undecidedSince();
        return since == null || !input.now().isBefore(since.plus(input.backoff(5)))
                ? Optional.empty()
                : input.waitUntil(input.now().plus(input.backoff(1)), new Cause.MergeabilityUnknown());
    }
}
