package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.LoopPolicy;
import io.reviewloop.loop.Step;
import io.reviewloop.loop.StoredLoop;
import io.reviewloop.review.Effort;
import io.reviewloop.review.Review;
import io.reviewloop.review.ReviewBot;
import io.reviewloop.review.Reviewer;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Estimates what reviews cost, and enforces the spend caps. */
public final class SpendRules {

    private SpendRules() {}

    static double costOf(RuleInput input, Review review) {
        return review.isRound() ? input.snapshot().reviewer().priceOf(review.effort()) : 0;
    }

    /** If no effort is sent, GitHub uses the last one. Adaptive effort is assumed to choose the same as last time. */
    static double costOfNextReview(RuleInput input, Reviewer reviewer) {
        if (reviewer instanceof ReviewBot) {
            return reviewer.priceOf(null);
        }
        Effort asked = ReviewRequestRules.effort(input);
        String last = input.snapshot().latestRound().map(Review::effort).orElse(null);
        return reviewer.priceOf(asked == null || asked == Effort.ADAPTIVE ? last : asked.name());
    }

    /** Returns why the loop may not spend this much more, or empty if it may. */
    static Optional<Cause.HandOff> beyondLoopCap(RuleInput input, double extraDollars) {
        StoredLoop.Dollars spent = input.stored().spent().inRun();
        double cap = input.limits().spend().perLoop();
        double next = extraDollars > 0 || !input.roles().copilotRole().isAwaited()
                ? extraDollars
                : costOfNextReview(input, input.snapshot().reviewer());
        return spent.total() + extraDollars <= cap
                ? tokenCap(input.stored().spent(), input.limits().spend())
                : Optional.of(new Cause.LoopSpendCap(
                        spent.reviews(), spent.model() > 0 ? spent.model() : null, next, cap, next > cap));
    }

    static Optional<Step> dailyCap(RuleInput input, Reviewer reviewer) {
        Double cap = input.limits().spend().perDay();
        double next = costOfNextReview(input, reviewer);
        return cap != null && next > cap
                ? RuleInput.handOff(new Cause.ReviewExceedsDailyCap(next, cap))
                : awaitTomorrow(input, next);
    }

    static Optional<Step> awaitTomorrow(RuleInput input, double extraDollars) {
        Double cap = input.limits().spend().perDay();
        return cap == null || input.stored().spent().today().total() + extraDollars <= cap
                ? Optional.empty()
                : Optional.of(untilMidnight(cap, input.now()));
    }

    /** Returns what the loop does instead of calling a model. A call's cost is only known afterwards. */
    public static Optional<Step.EndOfPass> beforeModelCall(
            StoredLoop.EstimatedSpend spent, LoopPolicy.SpendCaps caps, Instant now) {
        StoredLoop.Dollars inRun = spent.inRun();
        Optional<Cause.HandOff> loopCap = isUsedUp(caps.perLoop(), inRun)
                ? Optional.of(new Cause.ModelSpendCap(inRun.reviews(), inRun.model(), caps.perLoop()))
                : tokenCap(spent, caps);
        return loopCap.<Step.EndOfPass>map(Step.HandOff::new)
                .or(() -> Optional.ofNullable(caps.perDay())
                        .filter(cap -> isUsedUp(cap, spent.today()))
                        .map(cap -> untilMidnight(cap, now)));
    }

    /** Reviews may use a cap exactly. If the model has cost nothing so far, it still answers the last of them. */
    private static boolean isUsedUp(double cap, StoredLoop.Dollars spent) {
        return spent.model() > 0 ? spent.total() >= cap : spent.total() > cap;
    }

    private static Optional<Cause.HandOff> tokenCap(StoredLoop.EstimatedSpend spent, LoopPolicy.SpendCaps caps) {
        return spent.unpricedTokensInRun() < caps.tokensPerLoop()
                ? Optional.empty()
                : Optional.of(new Cause.ModelTokenCap(spent.unpricedTokensInRun(), caps.tokensPerLoop()));
    }

    private static Step.Wait untilMidnight(double cap, Instant now) {
        return new Step.Wait(
                new Cause.DailySpendCap(cap), now.truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1)));
    }
}
