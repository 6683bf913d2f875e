package io.reviewloop.workspace;

import io.reviewloop.model.ResourceLimits;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Holds the commands of one build, or one task of a worker, to their limits. It measures a running command several
 * times a second. A cgroup, where there is one, also holds memory and processes between two measurements.
 */
public final class Watchdog {
    /** Runs a program, and ends it as soon as {@code mustEnd} says so. */
    public interface Launch {
        Program.Result run(Program program, Predicate<ProcessHandle> mustEnd) throws IOException;
    }

    /** The exit code of a shell whose command wrote past the rlimit on a file's size. */
    private static final int FILE_TOO_LARGE = 128 + 25;

    /** Measuring a large folder takes long, so it may take only a tenth of the time. */
    private static final int PAUSE_PER_WALK = 10;

    /** Older kernels count all of the user's threads against the rlimit, which must not strike before the watchdog. */
    private static final int SPARE_PROCESSES = 4096;

    private final ResourceLimits limits;
    private final @Nullable Cgroups cgroups;
    private final List<Path> folders;
    private final ResourceUsage.DiskUsage diskAtStart;
    private long diskAdded;
    private long nextWalk = System.nanoTime();
    private @Nullable Limit exceeded;

    /** What {@code folders} hold already does not count. */
    public Watchdog(ResourceLimits limits, @Nullable Cgroups cgroups, List<Path> folders) {
        this.limits = limits.onMachineWith(ResourceUsage.machineMemory());
        this.cgroups = cgroups;
        this.folders = folders;
        this.diskAtStart = ResourceUsage.diskUsage(folders);
    }

    /** Shell commands that set rlimits, and that make the kernel end this command first if the machine's memory runs out. */
    String rlimits() {
        // The option for processes is -u in bash and -p in dash.
        return "{ ulimit -c 0; ulimit -f %1$d; ulimit -u %2$d || ulimit -p %2$d; echo 1000 > /proc/self/oom_score_adj; } 2>/dev/null\n"
                .formatted(limits.disk() / 512, (long) limits.processes() + SPARE_PROCESSES);
    }

    /** {@code scratch} are the in-memory folders of the program's sandbox. They count as memory and as disk. */
    public RunReport run(Program program, Collection<Path> scratch, Launch launch) throws IOException {
        Optional<Cgroups.Group> group = Optional.ofNullable(cgroups).flatMap(parent -> parent.create(limits));
        exceeded = null;
        try {
            Program.Result result = launch.run(
                    group.map(own -> program.withCommand(own.around(program.command())))
                            .orElse(program),
                    process -> {
                        exceeded = group.flatMap(Cgroups.Group::exceeded)
                                .or(() -> measure(process, scratch))
                                .orElse(null);
                        return exceeded != null;
                    });
            return Optional.ofNullable(exceeded)
                    .or(() -> group.flatMap(Cgroups.Group::exceeded))
                    .or(() -> diskAtEnd(result))
                    .map(limit -> ended(result, limit))
                    .orElseGet(() -> new RunReport(result, null));
        } finally {
            group.ifPresent(Cgroups.Group::remove);
        }
    }

    /** A failure, whatever the exit code was. Its output may break off, so no test report is read from it. */
    RunReport ended(Program.Result result, Limit limit) {
        result.out().cutShort();
        int exitCode = result.exitCode() > 0 ? result.exitCode() : 1;
        return new RunReport(new Program.Result(exitCode, false, result.out(), result.err()), limit.exceeded(limits));
    }

    private Optional<Limit> measure(ProcessHandle root, Collection<Path> scratch) {
        List<ProcessHandle> processes =
                Stream.concat(Stream.of(root), root.descendants()).toList();
        if (ResourceUsage.threads(processes) > limits.processes()) {
            return Optional.of(Limit.PROCESSES);
        }
        long inScratch = ResourceUsage.scratchBytes(processes, scratch);
        long memoryLeft = limits.memory() - inScratch;
        if (ResourceUsage.residentBytes(processes) > memoryLeft
                && ResourceUsage.proportionalBytes(processes) > memoryLeft) {
            return Optional.of(Limit.MEMORY);
        }
        if (System.nanoTime() - nextWalk >= 0) {
            walk(processes);
        }
        return diskAdded + inScratch >= limits.disk() ? Optional.of(Limit.DISK) : Optional.empty();
    }

    private Optional<Limit> diskAtEnd(Program.Result result) {
        walk(List.of());
        return diskAdded >= limits.disk() || result.exitCode() == FILE_TOO_LARGE
                ? Optional.of(Limit.DISK)
                : Optional.empty();
    }

    private void walk(List<ProcessHandle> processes) {
        long start = System.nanoTime();
        diskAdded = ResourceUsage.diskUsage(folders).addedSince(diskAtStart) + ResourceUsage.deletedBytes(processes);
        nextWalk = System.nanoTime() + PAUSE_PER_WALK * (System.nanoTime() - start);
    }
}
