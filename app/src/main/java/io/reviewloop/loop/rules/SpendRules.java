package io.reviewloop.loop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.loop.Cause;
import io.reviewloop.loop.Round;
import io.reviewloop.loop.Step;
import io.reviewloop.review.Effort;
import io.reviewloop.review.Review;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/**
 * Estimates what reviews cost, and enforces the spend caps. GitHub's API does not report the cost, so this uses the
 * published mean price for each effort.
 */
public final class SpendRules {
    private static final Map<String, Double> MEAN_DOLLARS = Map.of("LITE", 0.25, "MAX", 10.0);
    /** The price of the balanced effort, which is also GitHub's default. */
    private static final double DEFAULT_DOLLARS = 1.5;

    private SpendRules() {}

    public static double costOf(List<Round> rounds) {
        return rounds.stream()
                .mapToDouble(round -> costOfEffort(round.effort()))
                .sum();
    }

    static double costOf(Review review) {
        return review.isRound() ? costOfEffort(review.effort()) : 0;
    }

    private static double costOfEffort(@Nullable String effort) {
        return MEAN_DOLLARS.getOrDefault(requireNonNullElse(effort, ""), DEFAULT_DOLLARS);
    }

    /** If no effort is sent, GitHub uses the last one. Adaptive effort is assumed to choose the same as last time. */
    static double costOfNextReview(RuleInput input) {
        Effort asked = ReviewRequestRules.effort(input);
        return costOfEffort(
                asked == null || asked == Effort.ADAPTIVE
                        ? input.snapshot().latestRound().map(Review::effort).orElse(null)
                        : asked.name());
    }

    /** Returns why the loop may not spend this much more, or empty if it may. */
    static Optional<Cause.HandOff> beyondLoopCap(RuleInput input, double extraDollars) {
        double spent = input.stored().spent().inRun();
        double cap = input.limits().spend().perLoop();
        return spent + extraDollars <= cap
                ? Optional.empty()
                : Optional.of(
                        new Cause.LoopSpendCap(spent, costOfNextReview(input), cap, costOfNextReview(input) > cap));
    }

    static Optional<Step> dailyCap(RuleInput input) {
        Double cap = input.limits().spend().perDay();
        if (cap != null && costOfNextReview(input) > cap) {
            return RuleInput.handOff(new Cause.ReviewExceedsDailyCap(costOfNextReview(input), cap));
        }
        return awaitTomorrow(input, costOfNextReview(input));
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
