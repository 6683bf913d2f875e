package io.reviewloop.benchmarks;

import java.time.Duration;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Measures the CPU time of named groups of processes since it was created. Their child processes do not count. */
final class CpuMeter {
    private final Map<String, List<ProcessHandle>> groups;
    private final Map<String, Double> atStart = new LinkedHashMap<>();
    private final Instant start = Instant.now();

    CpuMeter(Map<String, List<ProcessHandle>> groups) {
        this.groups = groups;
        groups.forEach((name, processes) -> atStart.put(name, cpuSeconds(processes)));
    }

    private static double cpuSeconds(List<ProcessHandle> processes) {
        return processes.stream()
                .flatMap(process -> process.info().totalCpuDuration().stream())
                .mapToDouble(TimingStatistics::seconds)
                .sum();
    }

    /** Gives each group's share of one core so far. */
    @Override
    public String toString() {
        double elapsed = TimingStatistics.seconds(Duration.between(start, Instant.now()));
        return groups.keySet().stream()
                .map(name -> "%s %d%%"
                        .formatted(
                                name, Math.round((cpuSeconds(groups.get(name)) - atStart.get(name)) * 100 / elapsed)))
                .collect(Collectors.joining(", "));
    }
}
