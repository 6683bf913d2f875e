package io.reviewloop.worker;

import java.io.IOException;
import java.nio.file.Path;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.util.FileSystemUtils;

/** Deletes temporary folders. */
public final class TemporaryFolderCleaner {
    private static final Logger log = LoggerFactory.getLogger(TemporaryFolderCleaner.class);

    private TemporaryFolderCleaner() {}

    /** Only logs a failure, because a leftover folder is no reason to fail a task. */
    public static void deleteQuietly(Path folder) {
        try {
            FileSystemUtils.deleteRecursively(folder);
        } catch (IOException e) {
            log.warn("Could not delete {}: {}. The next start tries again.", folder, e.toString());
        }
    }
}
