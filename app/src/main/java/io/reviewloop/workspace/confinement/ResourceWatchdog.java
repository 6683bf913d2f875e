package io.reviewloop.workspace.confinement;

import io.reviewloop.platform.process.ChildProcess;
import java.io.IOException;
import java.nio.file.Path;
import java.util.Collection;
import java.util.List;
import java.util.Optional;
import java.util.function.Predicate;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Enforces the resource limits on the commands of one build, or on one task of a worker, by measuring them several
 * times a second. A cgroup, if available, also limits memory and processes between measurements.
 */
public final class ResourceWatchdog {
    /** Runs a program, and kills it as soon as {@code shouldKill} returns true. */
    public interface Launcher {
        ChildProcess.Result run(ChildProcess childProcess, Predicate<ProcessHandle> shouldKill) throws IOException;
    }

    /** The exit code of a shell whose command wrote past the rlimit on a file's size. */
    private static final int FILE_TOO_LARGE = 128 + 25;

    /** Measuring a large folder is slow, so each measurement is followed by a pause ten times as long. */
    private static final int DISK_PAUSE_FACTOR = 10;

    /** Older kernels count all of the user's threads against the rlimit. This margin lets the watchdog act first. */
    private static final int SPARE_PROCESSES = 4096;

    private final ResourceLimits limits;
    private final @Nullable DelegatedCgroup cgroups;
    private final List<Path> folders;
    private final ResourceUsage.DiskUsage diskAtStart;
    private long diskAdded;
    private long nextDiskMeasurement = System.nanoTime();
    private @Nullable ResourceLimitKind exceeded;

    /** The existing content of {@code folders} does not count against the disk limit. */
    public ResourceWatchdog(ResourceLimits limits, @Nullable DelegatedCgroup cgroups, List<Path> folders) {
        this.limits = limits.cappedByMachineMemory(ResourceUsage.MACHINE_MEMORY);
        this.cgroups = cgroups;
        this.folders = folders;
        this.diskAtStart = ResourceUsage.diskUsage(folders);
    }

    /** Shell commands that set rlimits, and that make the kernel end this command first if the machine's memory runs out. */
    String rlimitScript() {
        // The option for processes is -u in bash and -p in dash.
        return "{ ulimit -c 0; ulimit -f %1$d; ulimit -u %2$d || ulimit -p %2$d; echo 1000 > /proc/self/oom_score_adj; } 2>/dev/null\n"
                .formatted(limits.disk() / 512, (long) limits.processes() + SPARE_PROCESSES);
    }

    /** {@code tmpfsFolders} are the confinement's in-memory folders. They count as both memory and disk. */
    public ProcessReport run(ChildProcess childProcess, Collection<Path> tmpfsFolders, Launcher launcher)
            throws IOException {
        Optional<DelegatedCgroup.CommandCgroup> group =
                Optional.ofNullable(cgroups).flatMap(parent -> parent.create(limits));
        exceeded = null;
        try {
            ChildProcess.Result result = launcher.run(
                    group.map(own -> childProcess.withCommand(own.wrapCommand(childProcess.command())))
                            .orElse(childProcess),
                    process -> {
                        exceeded = group.flatMap(DelegatedCgroup.CommandCgroup::exceededLimit)
                                .or(() -> measure(process, tmpfsFolders))
                                .orElse(null);
                        return exceeded != null;
                    });
            return Optional.ofNullable(exceeded)
                    .or(() -> group.flatMap(DelegatedCgroup.CommandCgroup::exceededLimit))
                    .or(() -> checkDiskAtEnd(result))
                    .map(limit -> reportExceeded(result, limit))
                    .orElseGet(() -> new ProcessReport(result, null));
        } finally {
            group.ifPresent(DelegatedCgroup.CommandCgroup::remove);
        }
    }

    /** Reports a failure whatever the exit code. The output may be truncated, so no test report is read from it. */
    ProcessReport reportExceeded(ChildProcess.Result result, ResourceLimitKind limit) {
        result.out().cutShort();
        int exitCode = result.exitCode() > 0 ? result.exitCode() : 1;
        return new ProcessReport(
                new ChildProcess.Result(exitCode, false, result.out(), result.err()), limit.exceededMessage(limits));
    }

    private Optional<ResourceLimitKind> measure(ProcessHandle root, Collection<Path> tmpfsFolders) {
        List<ProcessHandle> processes =
                Stream.concat(Stream.of(root), root.descendants()).toList();
        if (ResourceUsage.threads(processes) > limits.processes()) {
            return Optional.of(ResourceLimitKind.PROCESSES);
        }
        long inTmpfs = ResourceUsage.tmpfsBytes(processes, tmpfsFolders);
        long memoryLeft = limits.memory() - inTmpfs;
        if (ResourceUsage.residentBytes(processes) > memoryLeft
                && ResourceUsage.proportionalBytes(processes) > memoryLeft) {
            return Optional.of(ResourceLimitKind.MEMORY);
        }
        if (System.nanoTime() - nextDiskMeasurement >= 0) {
            measureDisk(processes);
        }
        return diskAdded + inTmpfs >= limits.disk() ? Optional.of(ResourceLimitKind.DISK) : Optional.empty();
    }

    private Optional<ResourceLimitKind> checkDiskAtEnd(ChildProcess.Result result) {
        measureDisk(List.of());
        return diskAdded >= limits.disk() || result.exitCode() == FILE_TOO_LARGE
                ? Optional.of(ResourceLimitKind.DISK)
                : Optional.empty();
    }

    private void measureDisk(List<ProcessHandle> processes) {
        long start = System.nanoTime();
        diskAdded = ResourceUsage.diskUsage(folders).addedSince(diskAtStart) + ResourceUsage.deletedBytes(processes);
        nextDiskMeasurement = System.nanoTime() + DISK_PAUSE_FACTOR * (System.nanoTime() - start);
    }
}
