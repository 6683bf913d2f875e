package io.reviewloop.workspace;

import java.util.List;
import java.util.Map;

/**
 * The difference between two git trees, in the detail that the diff check needs.
 *
 * @param bytes the size of the diff as text; nothing else is filled in if the diff is too large to read
 * @param linksBefore every symbolic link's target by its path; empty unless the diff touches a link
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
