package io.reviewloop.rules;

import static java.util.Objects.requireNonNullElse;

import io.reviewloop.model.Round;
import java.util.List;
import java.util.Map;

/** Estimates what reviews have cost. GitHub's API does not say, so this takes its published mean price for each effort. */
public final class Spend {
    private static final Map<String, Double> MEAN_DOLLARS = Map.of("LITE", 0.25, "MAX", 10.0);
    /** Balanced, which is also GitHub's default. */
    private static final double OTHERWISE = 1.5;

    private Spend() {}

    public static double of(List<Round> rounds) {
        return rounds.stream()
                .mapToDouble(round -> MEAN_DOLLARS.getOrDefault(requireNonNullElse(round.effort(), ""), OTHERWISE))
                .sum();
    }
}
