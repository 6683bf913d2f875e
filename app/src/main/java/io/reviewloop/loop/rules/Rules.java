package io.reviewloop.loop.rules;

import io.reviewloop.github.Snapshot;
import io.reviewloop.github.WriteIntent;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import java.time.Instant;
import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Picks a loop's next step. */
public final class Rules {

    /** The first rule that returns a step wins, so each may assume that those above it returned nothing. */
    static final List<Function<RuleInput, Optional<Step>>> BY_PRIORITY = List.of(
            // Whether the loop may act at all.
            Rules::closed,
            Rules::awaitUnconfirmedWrite,
            SlashCommandRules::next,
            Rules::confidential,
            ReviewerRules::requireReviewer,
            BranchActivityRules::pauseForDraft,

            // Whether the snapshot can be trusted, and the fixes that we would cite are still on the branch.
            FixRules::awaitPushVisible,
            BranchActivityRules::quietPeriod,
            BranchActivityRules::inspectFixes,
            ReplyRules::reopen,

            // Work that has begun is finished first, even if a ruleset has triggered the next review.
            RunLimitRules::manualRecapVerdict,
            ReplyRules::reword,
            ReplyRules::answerPushedFixes,
            BranchActivityRules::awaitConflictResolution,
            FixRules::push,
            RevertRules::prepare,

            // New findings. A prepared fix continues with the push rule above.
            RunLimitRules::beforeMoreWork,
            AuthorCheckRules::createFinding,
            ReviewerRules::completeRound,
            FixRules::triage,
            FixRules::secondOpinion,
            FixRules::fix,
            ApprovalRules::hold,
            ReplyRules::answer,
            ReplyRules::resolve,

            // Nothing is left to answer: wait, or end.
            ReviewerRules::awaitReviews,
            FixBlockerRules::handOff,
            PostPushCheckRules::checks,
            AuthorCheckRules::awaitChecks,
            RevertRules::ship,
            BranchActivityRules::awaitMergeability,
            ConvergenceRules::conclude,

            // Whether another paid review may be requested.
            ReviewerRules::afterFailedRequests,
            input -> RunLimitRules.beforeRequest(input, ReviewerRules.nextToAsk(input)),
            input -> SpendRules.dailyCap(input, ReviewerRules.nextToAsk(input)),
            ApprovalRules::holdRequest);

    private Rules() {}

    /** The stored loop must already hold what {@link SnapshotObserver} finds in this snapshot. */
    public static Step decide(Snapshot snapshot, StoredLoop stored, LoopPolicy policy, Instant now) {
        return decide(BY_PRIORITY, new RuleInput(snapshot, stored, policy, now));
    }

    /** The simulation passes in other rules, to show that it would detect a wrong one. */
    static Step decide(List<Function<RuleInput, Optional<Step>>> rules, RuleInput ruleInput) {
        if (!ruleInput.isRunning()) {
            return awaitUnconfirmedWrite(ruleInput)
                    .or(() -> SlashCommandRules.next(ruleInput))
                    .orElseGet(() -> InactiveLoopRules.decide(ruleInput));
        }
        for (var rule : rules) {
            Optional<Step> step = rule.apply(ruleInput);
            if (step.isPresent()) {
                return step.get();
            }
        }
        return ReviewerRules.request(ruleInput, ReviewerRules.nextToAsk(ruleInput));
    }

    private static Optional<Step> closed(RuleInput input) {
        return input.pullRequest().isOpen() ? Optional.empty() : Optional.of(InactiveLoopRules.close(input, true));
    }

    private static Optional<Step> confidential(RuleInput input) {
        return input.limits()
                .privacy()
                .findViolation(input.pullRequest(), input.loop().options())
                .map(Step.HandOff::new);
    }

    /** A write with no response may still be in flight. {@link ReadLagRules} handles GitHub showing it late. */
    private static Optional<Step> awaitUnconfirmedWrite(RuleInput input) {
        WriteIntent intent = input.stored().openIntent();
        if (intent == null) {
            return Optional.empty();
        }
        // Some writes have no effect when repeated. The others would appear twice, or be paid for twice.
        boolean idempotent = switch (intent.kind()) {
            case PUSH, RESOLVE, REOPEN, REWORD, REACT, RERUN -> true;
            case REQUEST, REPLY, STATUS, REFUSE, COMMIT_STATUS -> false;
        };
        int failures = Math.max(1, input.loop().failures());
        return input.waitUntil(
                intent.repeatableAt(input.backoff(idempotent ? failures : failures + 2)), new Cause.WriteUnconfirmed());
    }
}
