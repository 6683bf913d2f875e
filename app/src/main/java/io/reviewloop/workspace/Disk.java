package io.reviewloop.workspace;

import java.io.File;
import java.nio.file.Path;

/** Keeps a full disk from passing for a failed build, a conflict or a worker that gave up. */
public final class Disk {
    /** No fetch or checkout starts with less, which leaves the embedded database room to say so. */
    private static final long TO_START = 128L << 20;

    private static final long FULL = 16L << 20;

    public static final class Full extends RuntimeException {
        Full(Path folder) {
            super("The disk that holds %s is full, or nearly: work needs %d MiB to start. Free some space."
                    .formatted(folder, TO_START >> 20));
        }
    }

    private Disk() {}

    static boolean hasRoom(Path folder) {
        return !hasLessThan(TO_START, folder);
    }

    static void requireRoom(Path folder) {
        if (!hasRoom(folder)) {
            throw new Full(folder);
        }
    }

    static void blameIfFull(Path folder) {
        if (hasLessThan(FULL, folder)) {
            throw new Full(folder);
        }
    }

    /** A folder that is gone, or on a file system that gives no sizes, has a total of zero. */
    private static boolean hasLessThan(long bytes, Path folder) {
        File file = folder.toFile();
        return file.getUsableSpace() < bytes && file.getTotalSpace() > 0;
    }
}
