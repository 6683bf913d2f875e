package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import com.sun.management.OperatingSystemMXBean;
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

/** Measures processes and folders. Memory and threads come from /proc, so only Linux tells them. */
final class ResourceUsage {
    /** Many small files fill a disk too. */
    private static final long SMALLEST_FILE = 4096;

    private static final Pattern RESIDENT = Pattern.compile("(?m)^(?:RssAnon|RssShmem|VmSwap):\\s+(\\d+)");
    private static final Pattern PROPORTIONAL = Pattern.compile("(?m)^(?:Pss|SwapPss):\\s+(\\d+)");
    private static final Pattern THREADS = Pattern.compile("(?m)^Threads:\\s+(\\d+)");

    private ResourceUsage() {}

    static long machineMemory() {
        return ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class).getTotalMemorySize();
    }

    static long threads(List<ProcessHandle> processes) {
        return processes.stream()
                .mapToLong(process -> Math.max(1, sum(THREADS, read(process, "status"))))
                .sum();
    }

    /** Quick to read, but memory that processes share counts once for each. */
    static long residentBytes(List<ProcessHandle> processes) {
        return 1024
                * processes.stream()
                        .mapToLong(process -> sum(RESIDENT, read(process, "status")))
                        .sum();
    }

    /** Counts shared memory once. A process that hides its memory map counts with all that it has resident. */
    static long proportionalBytes(List<ProcessHandle> processes) {
        return processes.stream()
                .mapToLong(process -> {
                    long bytes = 1024 * sum(PROPORTIONAL, read(process, "smaps_rollup"));
                    return bytes > 0 ? bytes : residentBytes(List.of(process));
                })
                .sum();
    }

    /** What is stored in these in-memory folders of a sandbox, seen through the first process that is inside it. */
    static long scratchBytes(List<ProcessHandle> processes, Collection<Path> folders) {
        if (folders.isEmpty()) {
            return 0;
        }
        return processes.stream()
                .map(process -> "/proc/%d/root".formatted(process.pid()))
                .filter(root -> new File(root + View.MARKER).exists())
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
            complete &= FileTree.forEachEntry(
                    folder,
                    below -> true,
                    (path, attributes) -> total.addAndGet(Math.max(SMALLEST_FILE, attributes.size())));
        }
        long free = folders.stream()
                .map(Path::toFile)
                .filter(File::exists)
                .mapToLong(File::getFreeSpace)
                .min()
                .orElse(0);
        return new DiskUsage(total.get(), complete, free);
    }

    /** Files that were deleted while open keep their room on the disk, but are in no folder. */
    static long deletedBytes(List<ProcessHandle> processes) {
        Map<Object, Long> sizes = new HashMap<>();
        for (ProcessHandle process : processes) {
            for (Path descriptor : Machine.children(Path.of("/proc", String.valueOf(process.pid()), "fd"))) {
                try {
                    String target = Files.readSymbolicLink(descriptor).toString();
                    if (target.endsWith(" (deleted)") && !target.startsWith("/memfd:")) {
                        BasicFileAttributes file = Files.readAttributes(descriptor, BasicFileAttributes.class);
                        sizes.put(file.fileKey(), file.size());
                    }
                } catch (IOException closedMeanwhile) {
                    // It takes no room any more.
                }
            }
        }
        return sizes.values().stream().mapToLong(Long::longValue).sum();
    }

    private static long sum(Pattern field, String text) {
        return field.matcher(text)
                .results()
                .mapToLong(match -> Long.parseLong(match.group(1)))
                .sum();
    }

    private static String read(ProcessHandle process, String file) {
        try {
            return Files.readString(Path.of("/proc", String.valueOf(process.pid()), file), ISO_8859_1);
        } catch (IOException ended) {
            return "";
        }
    }
}
