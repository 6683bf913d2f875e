package io.reviewloop.loop.insights;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import io.reviewloop.loop.insights.FindingGroup.Outcome;
import io.reviewloop.loop.insights.FindingGroup.Overruling;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Turns the figures of loops and findings into {@link Insights}. */
final class InsightsCalculator {
    private static final int MOST_EXPENSIVE = 10;
    private static final List<Long> ROUND_LIMITS = List.of(1L, 2L, 3L, 5L, 10L);
    private static final List<Long> SECOND_LIMITS = Stream.of(
                    Duration.ofMinutes(10),
                    Duration.ofMinutes(30),
                    Duration.ofHours(1),
                    Duration.ofHours(4),
                    Duration.ofDays(1))
            .map(Duration::toSeconds)
            .toList();

    private InsightsCalculator() {}

    static Insights calculate(InsightsFilter filter, List<LoopFigures> loops, List<FindingGroup> findings) {
        Insights.FixedDefects defects = defects(findings);
        return new Insights(
                filter.repository(),
                filter.from(),
                filter.to(),
                loops.size(),
                convergence(loops),
                outcomes(findings),
                reviewers(findings),
                overruled(findings),
                defects,
                spend(loops, defects),
                repositories(loops, findings),
                mostExpensive(loops));
    }

    private static Insights.Convergence convergence(List<LoopFigures> loops) {
        List<LoopFigures.Converged> converged = converged(loops);
        long[] rounds = converged.stream()
                .mapToLong(LoopFigures.Converged::rounds)
                .sorted()
                .toArray();
        long[] seconds = converged.stream()
                .mapToLong(LoopFigures.Converged::seconds)
                .sorted()
                .toArray();
        return new Insights.Convergence(
                converged.size(),
                median(rounds),
                median(seconds),
                buckets(rounds, ROUND_LIMITS),
                buckets(seconds, SECOND_LIMITS));
    }

    private static List<LoopFigures.Converged> converged(List<LoopFigures> loops) {
        return loops.stream()
                .map(LoopFigures::converged)
                .filter(Objects::nonNull)
                .toList();
    }

    private static @Nullable Double median(long[] sorted) {
        return sorted.length == 0 ? null : (sorted[(sorted.length - 1) / 2] + sorted[sorted.length / 2]) / 2.0;
    }

    private static List<Insights.Bucket> buckets(long[] values, List<Long> limits) {
        List<Insights.Bucket> buckets = new ArrayList<>();
        int counted = 0;
        for (long limit : limits) {
            int upToLimit =
                    (int) Arrays.stream(values).filter(value -> value <= limit).count();
            buckets.add(new Insights.Bucket(limit, upToLimit - counted));
            counted = upToLimit;
        }
        buckets.add(new Insights.Bucket(null, values.length - counted));
        return buckets;
    }

    private static Insights.FindingOutcomes outcomes(List<FindingGroup> findings) {
        return new Insights.FindingOutcomes(
                count(findings, group -> true),
                count(findings, group -> group.outcome() == Outcome.FIXED),
                count(findings, group -> group.outcome() == Outcome.DECLINED),
                count(findings, group -> group.outcome() == Outcome.ESCALATED),
                count(findings, group -> group.outcome() == Outcome.OPEN));
    }

    private static List<Insights.ReviewerFindings> reviewers(List<FindingGroup> findings) {
        return groupByName(findings, FindingGroup::reviewer).entrySet().stream()
                .map(entry -> new Insights.ReviewerFindings(entry.getKey(), outcomes(entry.getValue())))
                .sorted(comparingInt(reviewer -> -reviewer.findings().total()))
                .toList();
    }

    private static Insights.Overruled overruled(List<FindingGroup> findings) {
        return new Insights.Overruled(
                count(findings, FindingGroup::wasDecidedByUs),
                count(findings, group -> group.overruling() != null),
                count(findings, group -> group.overruling() == Overruling.CHANGED),
                count(findings, group -> group.overruling() == Overruling.REVERTED),
                count(findings, group -> group.overruling() == Overruling.REOPENED));
    }

    private static Insights.FixedDefects defects(List<FindingGroup> findings) {
        return new Insights.FixedDefects(
                count(findings, FindingGroup::isFixedDefect),
                count(findings, group -> group.isFixedDefect() && group.reproduced()));
    }

    private static Insights.SpendSummary spend(List<LoopFigures> loops, Insights.FixedDefects defects) {
        double reviews =
                loops.stream().mapToDouble(loop -> loop.spend().reviewDollars()).sum();
        double model =
                loops.stream().mapToDouble(loop -> loop.spend().modelDollars()).sum();
        double total = reviews + model;
        return new Insights.SpendSummary(
                total,
                reviews,
                model,
                loops.stream().anyMatch(LoopFigures::hasUnpricedRuns),
                loops.isEmpty() ? null : total / loops.size(),
                defects.fixed() == 0 ? null : total / defects.fixed());
    }

    private static List<Insights.RepositorySummary> repositories(List<LoopFigures> loops, List<FindingGroup> findings) {
        Map<String, List<FindingGroup>> findingsByRepository = groupByName(findings, FindingGroup::repository);
        return groupByName(loops, loop -> loop.spend().repository()).entrySet().stream()
                .map(entry -> repository(
                        entry.getKey(), entry.getValue(), findingsByRepository.getOrDefault(entry.getKey(), List.of())))
                .sorted(comparingInt(repository -> -repository.pullRequests()))
                .toList();
    }

    private static Insights.RepositorySummary repository(
            String name, List<LoopFigures> loops, List<FindingGroup> findings) {
        Insights.FixedDefects defects = defects(findings);
        return new Insights.RepositorySummary(
                name, loops.size(), converged(loops).size(), defects, spend(loops, defects));
    }

    private static List<Insights.PullRequestSpend> mostExpensive(List<LoopFigures> loops) {
        return loops.stream()
                .map(LoopFigures::spend)
                .filter(spend -> spend.dollars() > 0)
                .sorted(comparingDouble(Insights.PullRequestSpend::dollars)
                        .thenComparingLong(Insights.PullRequestSpend::loopId)
                        .reversed())
                .limit(MOST_EXPENSIVE)
                .toList();
    }

    /** GitHub's names ignore case. */
    private static <T> Map<String, List<T>> groupByName(List<T> items, Function<T, String> name) {
        return items.stream().collect(groupingBy(name, () -> new TreeMap<>(String.CASE_INSENSITIVE_ORDER), toList()));
    }

    private static int count(List<FindingGroup> findings, Predicate<FindingGroup> test) {
        return findings.stream().filter(test).mapToInt(FindingGroup::count).sum();
    }
}
