package io.reviewloop.loop.rules;

import io.reviewloop.guard.audit.Actor;
import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Change;
import io.reviewloop.loop.CountedHeads;
import io.reviewloop.loop.Step;
import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.review.Finding;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.Reviewer;
import io.reviewloop.worker.Recap;
import java.util.List;
import java.util.Optional;

/**
 * The limits that keep a loop from running forever: recaps, {@code max-rounds}, the spend cap and single iterations.
 */
final class RunLimitRules {
    private RunLimitRules() {}

    static Optional<Step> beforeRequest(RuleInput input, Reviewer reviewer) {
        int max = input.limits().maxRounds();
        boolean isCounted = input.wasCountedEarlier(input.head().value());
        // Copilot can be asked about one head again and again, which starts no new round where heads are counted.
        boolean outOfRounds = (!(reviewer instanceof ReviewBot) && ReviewRequestRules.countInThisRun(input) >= max)
                || input.stored()
                        .countedHeads()
                        .filter(heads ->
                                heads.countInRun() + (heads.roundOf(input.head()) == 0 && !isCounted ? 1 : 0) > max)
                        .isPresent();
        return stopAtLimit(input, outOfRounds, SpendRules.costOfNextReview(input, reviewer))
                .or(() -> scheduledRecap(input))
                .or(() -> earlyRecap(input));
    }

    /** A ruleset or a bot may review every push, so the limits also apply to reviews that we did not request. */
    static Optional<Step> beforeMoreWork(RuleInput input) {
        List<Change> pushes = input.stored().changes(Change.State.PUSHED).stream()
                .filter(push -> push.run() == input.run())
                .toList();
        int waiting = FixRules.untriaged(input).size();
        if (RevertRules.isUnderWay(input)) {
            return Optional.empty();
        }
        if (waiting > 0 && !pushes.isEmpty() && input.singleIteration() && !input.follows()) {
            return RuleInput.handOff(new Cause.SingleIterationOver(waiting));
        }
        CountedHeads heads = input.stored().countedHeads().orElse(null);
        if (heads != null) {
            boolean hasWork = waiting > 0 || FixRules.toFix(input).stream().anyMatch(Finding::isFailedCheck);
            // A run always answers what it finds when it starts.
            return hasWork && (!pushes.isEmpty() || heads.countInRun() > 1)
                    ? limitWork(input, heads.countInRun(), true)
                    : Optional.empty();
        }
        if (waiting == 0 || pushes.isEmpty()) {
            return Optional.empty();
        }
        long rounds = pushes.stream()
                .filter(push -> !push.isRevert() && !input.stored().repairsFailedCheck(push))
                .count();

        boolean pushedSinceRecapWasDue =
                pushes.stream().anyMatch(push -> push.round() >= lastScheduledRecapRound(input));
        return limitWork(input, rounds, pushedSinceRecapWasDue);
    }

    private static Optional<Step> limitWork(RuleInput input, long roundsInRun, boolean mayRecap) {
        return stopAtLimit(input, roundsInRun > input.limits().maxRounds(), 0)
                .or(() -> mayRecap ? scheduledRecap(input) : Optional.empty())
                .or(() -> earlyRecap(input))
                .or(() -> SpendRules.awaitTomorrow(input, 0));
    }

    /** No review has to come between two fixes for checks, so the limits count our pushes. */
    static Optional<Step> beforeCheckFix(RuleInput input) {
        long pushes = input.countFixPushesInRun();
        return stopAtLimit(input, pushes >= input.limits().maxRounds(), 0)
                .or(() -> scheduledRecap(input))
                .or(() -> earlyRecap(input));
    }

    /** Whether a single iteration has made its push. */
    static boolean isIterationOver(RuleInput input) {
        return input.singleIteration()
                && !input.follows()
                && input.stored()
                        .lastPush()
                        .filter(push -> push.run() == input.run())
                        .isPresent();
    }

    /** A manual verdict stops the loop as soon as its landed pushes and manual decisions are answered. */
    static Optional<Step> manualRecapVerdict(RuleInput input) {
        boolean workPending = input.hasFinding(finding -> hasPendingWork(input, finding));
        boolean manualVerdict =
                input.stored().lastRecap().filter(Recap::wasOverruled).isPresent();
        return manualVerdict && !workPending && !RevertRules.isUnderWay(input)
                ? handOffAfterRecap(input)
                : Optional.empty();
    }

    private static boolean hasPendingWork(RuleInput input, Finding finding) {
        boolean decided = finding.isManuallyDecided();
        return (decided && finding.isOpen() && finding.answer() == null)
                || ((decided || finding.isFixed() || finding.isUndone())
                        && (ReplyRules.needsAnswer(input, finding) || ReplyRules.needsResolve(input, finding)));
    }

    private static int lastScheduledRecapRound(RuleInput input) {
        int interval = input.limits().recapInterval();
        return input.round() / interval * interval;
    }

    /** A recap covers every multiple of the interval up to its round, so a jump in rounds cannot skip one. */
    private static Optional<Step> scheduledRecap(RuleInput input) {
        return lastScheduledRecapRound(input) > input.stored().recappedRound()
                ? Optional.of(runRecap(input, false, ""))
                : Optional.empty();
    }

    /** Allows one early recap between scheduled ones. The first since the last multiple was the scheduled one. */
    private static Optional<Step> earlyRecap(RuleInput input) {
        int scheduledRound = lastScheduledRecapRound(input);
        long since = input.stored().recaps().stream()
                .filter(recap -> recap.round() >= scheduledRound)
                .count();
        return since > (scheduledRound == 0 ? 0 : 1) || input.stored().recappedRound() >= input.round()
                ? Optional.empty()
                : EarlyRecapRules.findTriggerSince(input.stored().recappedRound(), input.stored())
                        .map(trigger -> runRecap(input, false, trigger + " "));
    }

    private static Step runRecap(RuleInput input, boolean limit, String why) {
        return new Step.RunRecap(
                limit,
                "%sSetting %s against the pull request's original scope."
                        .formatted(why, TextFormat.count(input.round(), "round")));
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

    /** Runs a recap first for the person who takes over, although its verdict cannot lift the limit. */
    private static Optional<Step> stopAtLimit(RuleInput input, boolean outOfRounds, double extraDollars) {
        Optional<Cause.HandOff> limit = outOfRounds
                ? Optional.of(new Cause.RoundLimit(input.limits().maxRounds()))
                : SpendRules.beyondLoopCap(input, extraDollars);
        boolean needsRecap = input.stored().recappedRound() < input.round();
        return handOffAfterRecap(input)
                .or(() -> limit.map(why -> needsRecap ? runRecap(input, true, "") : new Step.HandOff(why)));
    }
}
