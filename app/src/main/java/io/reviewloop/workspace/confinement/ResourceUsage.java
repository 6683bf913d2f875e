package io.reviewloop.workspace.confinement;

import com.sun.management.OperatingSystemMXBean;
import io.reviewloop.workspace.git.FileTreeWalker;
import java.io.File;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

/** Measures what processes and folders use. Memory and threads are read from /proc, and so only on Linux. */
final class ResourceUsage {
    /** Each file counts as at least this size, because many small files also fill a disk. */
    private static final long MIN_FILE_BYTES = 4096;

    private static final Pattern RESIDENT = Pattern.compile("(?m)^(?:RssAnon|RssShmem|VmSwap):\\s+(\\d+)");
    private static final Pattern PROPORTIONAL = Pattern.compile("(?m)^(?:Pss|SwapPss):\\s+(\\d+)");
    private static final Pattern THREADS = Pattern.compile("(?m)^Threads:\\s+(\\d+)");

    static final long MACHINE_MEMORY =
            ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();

    private ResourceUsage() {}

    static long threads(List<ProcessHandle> processes) {
        return processes.stream()
                .mapToLong(process -> Math.max(1, sum(THREADS, process, "status")))
                .sum();
    }

    /** Quick to read, but shared memory is counted once for each process. */
    static long residentBytes(List<ProcessHandle> processes) {
        return processes.stream()
                .mapToLong(process -> 1024 * sum(RESIDENT, process, "status"))
                .sum();
    }

    /** Counts shared memory once. For a process that hides its memory map, all resident memory is counted. */
    static long proportionalBytes(List<ProcessHandle> processes) {
        return processes.stream()
                .mapToLong(process -> {
                    long bytes = 1024 * sum(PROPORTIONAL, process, "smaps_rollup");
                    return bytes > 0 ? bytes : residentBytes(List.of(process));
                })
                .sum();
    }

    /** The bytes stored in these in-memory folders of a confinement, measured through the first process inside it. */
    static long tmpfsBytes(List<ProcessHandle> processes, Collection<Path> folders) {
        if (folders.isEmpty()) {
            return 0;
        }
        return processes.stream()
                .map(process -> "/proc/%d/root".formatted(process.pid()))
                .filter(root -> new File(root + ConfinedFileSystem.MARKER).exists())
                .limit(1)
                .flatMap(root -> folders.stream().map(folder -> new File(root + folder)))
                .mapToLong(ResourceUsage::usedBytes)
                .sum();
    }

    /** Both sizes are zero once the process has ended, so the total is read last. */
    private static long usedBytes(File fileSystem) {
        long free = fileSystem.getFreeSpace();
        return Math.max(0, fileSystem.getTotalSpace() - free);
    }

    /**
     * One measurement of some folders.
     *
     * @param counted the bytes in the parts that could be read
     * @param complete whether every part could be read
     * @param free the free bytes on their disk
     */
    record DiskUsage(long counted, boolean complete, long free) {
        /**
         * If a folder is unreadable, all the space that the disk has lost counts. Changing the folder's permissions
         * would be unsafe, because a running build can swap it for a link to one of the service's files.
         */
        long addedSince(DiskUsage start) {
            long added = counted - start.counted;
            return complete ? added : Math.max(added, start.free - free);
        }
    }

    static DiskUsage diskUsage(List<Path> folders) {
        var total = new AtomicLong();
        boolean complete = true;
        for (Path folder : folders) {
            complete &= FileTreeWalker.forEachEntry(
                    folder,
                    below -> true,
                    (path, attributes) -> total.addAndGet(Math.max(MIN_FILE_BYTES, attributes.size())));
        }
        long free = folders.stream()
                .map(Path::toFile)
                .filter(File::exists)
                .mapToLong(File::getFreeSpace)
                .min()
                .orElse(0);
        return new DiskUsage(total.get(), complete, free);
    }

    /** The size of files that were deleted while open. They still use disk space, but appear in no folder. */
    static long deletedBytes(List<ProcessHandle> processes) {
        Map<Object, Long> sizes = new HashMap<>();
        for (ProcessHandle process : processes) {
            for (Path descriptor : HostMachine.children(Path.of("/proc", String.valueOf(process.pid()), "fd"))) {
                try {
                    String target = Files.readSymbolicLink(descriptor).toString();
                    if (target.endsWith(" (deleted)") && !target.startsWith("/memfd:")) {
                        BasicFileAttributes file = Files.readAttributes(descriptor, BasicFileAttributes.class);
                        sizes.put(file.fileKey(), file.size());
                    }
                } catch (IOException closedMeanwhile) {
                    // A closed file uses no space any more.
                }
            }
        }
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    private static long sum(Pattern field, ProcessHandle process, String file) {
        return field.matcher(HostMachine.readOrEmpty(Path.of("/proc/" + process.pid(), file)))
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }
}
