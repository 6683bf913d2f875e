package io.reviewloop.benchmarks;

import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.Locale;

/** Statistics over measured times, in seconds. */
record TimingStatistics(List<Double> sorted) {
    static TimingStatistics of(Collection<Duration> times) {
        return new TimingStatistics(
                times.stream().map(TimingStatistics::seconds).sorted().toList());
    }

    static double seconds(Duration time) {
        return time.toNanos() / 1e9;
    }

    double mean() {
        return sorted.stream().mapToDouble(Double::doubleValue).average().orElseThrow();
    }

    double percentile(int rank) {
        return sorted.get((int) Math.ceil(sorted.size() * rank / 100.0) - 1);
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "mean %.3f s, p95 %.2f s, most %.2f s, of %d",
                mean(),
                percentile(95),
                percentile(100),
                sorted.size());
    }
}
