package io.reviewloop.workspace;

import java.util.List;
import java.util.Map;

/**
 * The difference between two trees, for the diff check. If it is too large to read, only its size in {@code bytes} is
 * filled in. The maps hold every symbolic link's target by path, but only if the diff touches a link.
 */
public record TreeDiff(
        List<Entry> entries, long bytes, Map<String, String> linksBefore, Map<String, String> linksAfter) {
    public enum Kind {
        ABSENT,
        FILE,
        LINK,
        SUBMODULE
    }

    public record Entry(String path, Kind before, Kind after, List<String> added, List<String> removed) {
        public boolean involves(Kind kind) {
            return before == kind || after == kind;
        }

        public FileStat stat() {
            return new FileStat(path, added.size(), removed.size());
        }
    }
}
