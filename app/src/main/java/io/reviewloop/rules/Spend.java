package io.reviewloop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Effort;
import io.reviewloop.model.Prose;
import io.reviewloop.model.Review;
import io.reviewloop.model.Round;
import io.reviewloop.model.Step;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** Estimates what reviews have cost. GitHub's API does not say, so this takes its published mean price for each effort. */
public final class Spend {
    private static final Map<String, Double> MEAN_DOLLARS = Map.of("LITE", 0.25, "MAX", 10.0);
    /** Balanced, which is also GitHub's default. */
    private static final double OTHERWISE = 1.5;

    private Spend() {}

    public static double of(List<Round> rounds) {
        return rounds.stream().mapToDouble(round -> ofEffort(round.effort())).sum();
    }

    static double of(Review review) {
        return review.isRound() ? ofEffort(review.effort()) : 0;
    }

    private static double ofEffort(@Nullable String effort) {
        return MEAN_DOLLARS.getOrDefault(requireNonNullElse(effort, ""), OTHERWISE);
    }

    /** Where no effort is sent, GitHub takes the one last used. Adaptive is taken to choose as it did before. */
    static double ofNext(Situation at) {
        Effort asked = Requests.effort(at);
        return ofEffort(
                asked == null || asked == Effort.ADAPTIVE
                        ? at.snapshot().latestRound().map(Review::effort).orElse(null)
                        : asked.name());
    }

    /** Why the loop may not spend this much more. */
    static Optional<String> beyondLoopCap(Situation at, double more) {
        double spent = at.ledger().spent().inRun();
        double cap = at.limits().spend().perLoop();
        return spent + more <= cap
                ? Optional.empty()
                : Optional.of(
                        "The loop's reviews have cost an estimated %s, and the next, at about %s, would go beyond the %s of reviewloop.spend.per-loop. %s"
                                .formatted(
                                        Prose.dollars(spent),
                                        Prose.dollars(ofNext(at)),
                                        Prose.dollars(cap),
                                        ofNext(at) > cap
                                                ? "Raise the cap or lower the effort, then resume."
                                                : "Read the recap, and resume to allow as much again."));
    }

    static Optional<Step> dailyCap(Situation at) {
        Double cap = at.limits().spend().perDay();
        if (cap != null && ofNext(at) > cap) {
            return Situation.handOff(
                    "One review, at about %s, costs more than the %s of reviewloop.spend.per-day. Raise the cap or lower the effort, then resume."
                            .formatted(Prose.dollars(ofNext(at)), Prose.dollars(cap)));
        }
        return awaitTomorrow(at, ofNext(at));
    }

    static Optional<Step> awaitTomorrow(Situation at, double more) {
        Double cap = at.limits().spend().perDay();
        if (cap == null || at.ledger().spent().today() + more <= cap) {
            return Optional.empty();
        }
        return at.waitUntil(
                at.now().truncatedTo(ChronoUnit.DAYS).plus(Duration.ofDays(1)),
                Step.Cause.SPEND,
                "Another review would take today's estimated spend beyond the %s of reviewloop.spend.per-day. The loop goes on at midnight UTC; to go on sooner, raise the cap and resume."
                        .formatted(Prose.dollars(cap)));
    }
}
