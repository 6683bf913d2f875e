package io.reviewloop.loop.rules;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Step;
import io.reviewloop.review.Effort;
import io.reviewloop.review.Review;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Optional;

/** Estimates what reviews cost, and enforces the spend caps. */
final class SpendRules {

    private SpendRules() {}

    static double costOf(RuleInput input, Review review) {
        return review.isRound() ? input.snapshot().reviewer().priceOf(review.effort()) : 0;
    }

    /** If no effort is sent, GitHub uses the last one. Adaptive effort is assumed to choose the same as last time. */
    static double costOfNextReview(RuleInput input) {
        Effort asked = ReviewRequestRules.effort(input);
        String last = input.snapshot().latestRound().map(Review::effort).orElse(null);
        return input.snapshot().reviewer().priceOf(asked == null || asked == Effort.ADAPTIVE ? last : asked.name());
    }

    /** Returns why the loop may not spend this much more, or empty if it may. */
    static Optional<Cause.HandOff> beyondLoopCap(RuleInput input, double extraDollars) {
        double spent = input.stored().spent().inRun();
        double cap = input.limits().spend().perLoop();
        double next = costOfNextReview(input);
        return spent + extraDollars <= cap
                ? Optional.empty()
                : Optional.of(new Cause.LoopSpendCap(spent, next, cap, next > cap));
    }

    static Optional<Step> dailyCap(RuleInput input) {
        Double cap = input.limits().spend().perDay();
        double next = costOfNextReview(input);
        return cap != null && next > cap
                ? RuleInput.handOff(new Cause.ReviewExceedsDailyCap(next, cap))
                : awaitTomorrow(input, next);
    }

    static Optional<Step> awaitTomorrow(RuleInput input, double extraDollars) {
        Double cap = input.limits().spend().perDay();
        if (cap == null || input.stored().spent().today() + extraDollars <= cap) {
            return Optional.empty();
        }
        return input.waitUntil(
                input.now().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1)), new Cause.DailySpendCap(cap));
    }
}
