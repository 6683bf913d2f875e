package io.reviewloop.model;

import java.util.List;

/**
 * What a patch does to one file.
 *
 * @param oldPath the same as {@code path}, unless the file is renamed
 * @param before the id of its content before, all zeros for a new file; empty for a mere rename
 */
public record FileDiff(String oldPath, String path, String before, String after, List<Hunk> hunks) {
    /** A run of changed lines. {@code line} is where it starts in the old file. */
    public record Hunk(int line, List<String> removed, List<String> added) {
        public int distanceTo(int other) {
            return Math.max(0, Math.max(line - other, other - (line + Math.max(removed.size(), 1) - 1)));
        }
    }

    public boolean isDeletion() {
        return after.matches("0+");
    }

    public FileDiff with(List<Hunk> some) {
        return new FileDiff(oldPath, path, before, after, some);
    }

    /** Where a line of the old file is in the new one. A line that was changed is where its replacement starts. */
    public int follow(int line) {
        int shift = 0;
        for (Hunk hunk : hunks) {
            if (line < hunk.line()) {
                break;
            }
            if (line < hunk.line() + hunk.removed().size()) {
                return hunk.line() + shift;
            }
            shift += hunk.added().size() - hunk.removed().size();
        }
        return line + shift;
    }
}
