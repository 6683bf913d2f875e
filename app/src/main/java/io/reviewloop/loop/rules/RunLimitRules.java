package io.reviewloop.loop.rules;

import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.Optional;

/**
 * The limits that keep a loop from running forever: recaps, {@code max-rounds}, the spend cap, and the end of a single
 * iteration.
 */
final class RunLimitRules {
    private RunLimitRules() {}

    static Optional<Step> beforeRequest(RuleInput input) {
        Optional<Cause.HandOff> limit =
                ReviewRequestRules.countInThisRun(input) >= input.limits().maxRounds()
                        ? outOfRounds(input)
                        : SpendRules.beyondLoopCap(input, SpendRules.costOfNextReview(input));
        return handOffAfterRecap(input)
                .or(() -> limit.map(why -> recapOrHandOff(input, why)))
                .or(() -> scheduledRecap(input))
                .or(() -> earlyRecap(input));
    }

    /**
     * If a ruleset makes the reviewer review every push, a loop could continue forever without requesting a review. So the
     * same limits apply before it works on a review that its own push triggered.
     */
    static Optional<Step> beforeMoreWork(RuleInput input) {
        List<Change> pushes = input.pushesInThisRun();
        int waiting = FixRules.untriaged(input).size();
        if (waiting == 0 || pushes.isEmpty() || RevertRules.isUnderWay(input)) {
            return Optional.empty();
        }
        if (input.singleIteration() && !input.follows()) {
            return RuleInput.handOff(new Cause.SingleIterationOver(waiting));
        }
        long rounds = pushes.stream()
                .filter(push -> !push.isRevert() && !input.stored().repairsFailedCheck(push))
                .count();
        Optional<Cause.HandOff> limit =
                rounds > input.limits().maxRounds() ? outOfRounds(input) : SpendRules.beyondLoopCap(input, 0);
        boolean pushedSinceRecapWasDue =
                pushes.stream().anyMatch(push -> push.round() >= lastScheduledRecapRound(input));
        return handOffAfterRecap(input)
                .or(() -> limit.map(why -> recapOrHandOff(input, why)))
                .or(() -> pushedSinceRecapWasDue ? scheduledRecap(input) : Optional.empty())
                .or(() -> earlyRecap(input))
                .or(() -> SpendRules.awaitTomorrow(input, 0));
    }

    /**
     * A manual verdict that stops the loop takes effect at once. Only the answers for a push that has landed, and for
     * manual decisions, come first.
     */
    static Optional<Step> manualRecapVerdict(RuleInput input) {
        boolean workPending = input.stored().findings().stream().anyMatch(finding -> hasPendingWork(input, finding));
        boolean manualVerdict =
                input.stored().lastRecap().filter(Recap::wasOverruled).isPresent();
        return manualVerdict && !workPending && !RevertRules.isUnderWay(input)
                ? handOffAfterRecap(input)
                : Optional.empty();
    }

    private static boolean hasPendingWork(RuleInput input, Finding finding) {
        boolean decided = finding.priorState().manuallyDecided();
        return (decided && finding.threadState().open() && finding.answer() == null)
                || ((decided || finding.isFixed() || finding.isUndone())
                        && (ReplyRules.needsAnswer(input, finding) || ReplyRules.needsResolve(input, finding)));
    }

    private static int lastScheduledRecapRound(RuleInput input) {
        int interval = input.limits().recapInterval();
        return input.snapshot().round() / interval * interval;
    }

    /**
     * A recap at round N covers every multiple of the interval up to N, so a jump in the round number cannot skip a
     * recap.
     */
    private static Optional<Step> scheduledRecap(RuleInput input) {
        return lastScheduledRecapRound(input) > input.stored().recappedRound()
                ? Optional.of(runRecap(input, false, ""))
                : Optional.empty();
    }

    /**
     * Allows at most one early recap between scheduled ones. The first recap since the last multiple of the interval
     * was the scheduled one.
     */
    private static Optional<Step> earlyRecap(RuleInput input) {
        int scheduledRound = lastScheduledRecapRound(input);
        long since = input.stored().recaps().stream()
                .filter(recap -> recap.round() >= scheduledRound)
                .count();
        return since > (scheduledRound == 0 ? 0 : 1)
                        || input.stored().recappedRound() >= input.snapshot().round()
                ? Optional.empty()
                : EarlyRecapRules.findTriggerSince(input.stored().recappedRound(), input.stored())
                        .map(trigger -> runRecap(input, false, trigger + " "));
    }

    private static Step runRecap(RuleInput input, boolean limit, String why) {
        return new Step.RunRecap(
                limit,
                "%sSetting %s against the pull request's original scope."
                        .formatted(why, TextFormat.count(input.snapshot().round(), "round")));
    }

    private static Optional<Step> handOffAfterRecap(RuleInput input) {
        return input.stored()
                .lastRecap()
                .filter(recap -> !recap.letsLoopGoOn())
                .map(recap -> new Step.HandOff(recapVerdict(input, recap)));
    }

    private static Cause.HandOff recapVerdict(RuleInput input, Recap recap) {
        boolean revert = recap.verdict() == Recap.Verdict.REVERT_AND_SHIP;
        boolean hasOwnCommits = input.stored().unrevertedFixes().stream()
                .anyMatch(change -> recap.revertRounds().contains(change.round()));
        return new Cause.RecapVerdict(
                recap.round(),
                recap.wasOverruled() ? Actor.publicName(recap.byAgent()) : null,
                TextFormat.asSentence(recap.rationale()),
                revert ? new Cause.RevertAdvice(recap.revertRounds(), hasOwnCommits) : null,
                revert ? List.of() : recap.roundsToSplitOff());
    }

    private static Optional<Cause.HandOff> outOfRounds(RuleInput input) {
        return Optional.of(new Cause.RoundLimit(input.limits().maxRounds()));
    }

    /** Runs a recap first for the person who takes over, although its verdict cannot lift the limit. */
    private static Step recapOrHandOff(RuleInput input, Cause.HandOff why) {
        return input.stored().recappedRound() < input.snapshot().round()
                ? runRecap(input, true, "")
                : new Step.HandOff(why);
    }
}
