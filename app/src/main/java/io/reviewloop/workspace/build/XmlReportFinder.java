package io.reviewloop.workspace.build;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.workspace.git.FileTreeWalker;
import io.reviewloop.workspace.git.Worktree;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the XML files that a command wrote in its worktree, which include any JUnit reports. */
record XmlReportFinder(Path folder, FileTime since) {
    private static final long MAX_TOTAL_BYTES = 64L << 20;

    /** The time comes from a new file, because the clock that dates files can lag behind the JVM's. */
    static XmlReportFinder fromNowOn(Worktree worktree) throws IOException {
        Path marker = Files.createFile(worktree.mirror().temporaryFile());
        try {
            return new XmlReportFinder(worktree.folder(), Files.getLastModifiedTime(marker));
        } finally {
            Files.delete(marker);
        }
    }

    /** Empty if the files are too large. No symbolic link is followed, as it could lead out of the worktree. */
    List<String> read() throws IOException {
        Map<Path, Long> sizes = new TreeMap<>();
        FileTreeWalker.forEachFile(folder, below -> !below.endsWith("node_modules"), (file, attributes) -> {
            if (file.toString().endsWith(".xml")
                    && attributes.lastModifiedTime().compareTo(since) >= 0
                    && Files.isReadable(file)) {
                sizes.put(file, attributes.size());
            }
        });
        List<String> contents = new ArrayList<>();
        if (sizes.values().stream().mapToLong(Long::longValue).sum() <= MAX_TOTAL_BYTES) {
            for (Path file : sizes.keySet()) {
                contents.add(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return contents;
    }
}
