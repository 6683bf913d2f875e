package io.reviewloop.model;

import java.util.List;
import java.util.Map;

/**
 * What lies between two git trees, in the detail that the diff check needs.
 *
 * @param bytes the size of the diff as text. Of one too large to read, nothing else is known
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
