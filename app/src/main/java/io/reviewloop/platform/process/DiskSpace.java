package io.reviewloop.platform.process;

import java.io.File;
import java.nio.file.Path;

/** Detects a full disk, so that it is not mistaken for a failed build, a conflict or a worker that gave up. */
public final class DiskSpace {
    /** No fetch or checkout starts with less, so that the embedded database still has room to record the problem. */
    private static final long MIN_FREE_TO_START = 128L << 20;

    private static final long FULL_THRESHOLD = 16L << 20;

    public static final class DiskFullException extends RuntimeException {
        public DiskFullException(Path folder) {
            super("The disk that holds %s is full, or nearly: work needs %d MiB to start. Free some space."
                    .formatted(folder, MIN_FREE_TO_START >> 20));
        }
    }

    private DiskSpace() {}

    public static boolean hasRoom(Path folder) {
        return !hasLessThan(MIN_FREE_TO_START, folder);
    }

    public static void requireRoom(Path folder) {
        if (!hasRoom(folder)) {
            throw new DiskFullException(folder);
        }
    }

    public static void throwIfFull(Path folder) {
        if (hasLessThan(FULL_THRESHOLD, folder)) {
            throw new DiskFullException(folder);
        }
    }

    /** A total size of zero means that the folder is gone, or that its file system reports no sizes. */
    private static boolean hasLessThan(long bytes, Path folder) {
        File file = folder.toFile();
        return file.getUsableSpace() < bytes && file.getTotalSpace() > 0;
    }
}
