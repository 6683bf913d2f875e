package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Finds the XML files that a command wrote in its worktree, among which are any JUnit reports. */
record XmlReports(Path folder, FileTime since) {
    private static final long MOST_BYTES = 64L << 20;

    /** The time comes from a new file, because the clock that dates files can lag behind the JVM's. */
    static XmlReports fromNowOn(Worktree worktree) throws IOException {
        Path marker = Files.createFile(worktree.mirror().temporaryFile());
        try {
            return new XmlReports(worktree.folder(), Files.getLastModifiedTime(marker));
        } finally {
            Files.delete(marker);
        }
    }

    /** Follows no link, so a build cannot have a file outside its worktree read. Empty if there is too much to read. */
    List<String> read() throws IOException {
        Map<Path, Long> sizes = new TreeMap<>();
        FileTree.forEachFile(folder, below -> !below.endsWith("node_modules"), (file, attributes) -> {
            if (file.toString().endsWith(".xml")
                    && attributes.lastModifiedTime().compareTo(since) >= 0
                    && Files.isReadable(file)) {
                sizes.put(file, attributes.size());
            }
        });
        List<String> contents = new ArrayList<>();
        if (sizes.values().stream().mapToLong(Long::longValue).sum() <= MOST_BYTES) {
            for (Path file : sizes.keySet()) {
                contents.add(new String(Files.readAllBytes(file), UTF_8));
            }
        }
        return contents;
    }
}
