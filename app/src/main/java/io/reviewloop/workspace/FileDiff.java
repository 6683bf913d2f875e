package io.reviewloop.workspace;

import java.util.List;
import java.util.SortedMap;
import java.util.TreeMap;

/** What a patch does to one file. The blob id {@code before} is zeros for a new file, and empty for a pure rename. */
public record FileDiff(String oldPath, String path, String before, String after, List<Hunk> hunks) {
    /** Consecutive changed lines. {@code line} is where they start in the old file. */
    public record Hunk(int line, List<String> removed, List<String> added) {
        public int distanceTo(int other) {
            return Math.max(0, Math.max(line - other, other - (line + Math.max(removed.size(), 1) - 1)));
        }
    }

    public boolean isDeletion() {
        return after.matches("0+");
    }

    /** The lines that the patch adds or changes, in order, by their numbers in the new file. */
    public SortedMap<Integer, String> addedLines() {
        SortedMap<Integer, String> lines = new TreeMap<>();
        int shift = 0;
        for (Hunk hunk : hunks) {
            for (int i = 0; i < hunk.added().size(); i++) {
                lines.put(hunk.line() + shift + i, hunk.added().get(i));
            }
            shift += hunk.added().size() - hunk.removed().size();
        }
        return lines;
    }

    public FileDiff with(List<Hunk> some) {
        return new FileDiff(oldPath, path, before, after, some);
    }

    /** Maps a line number of the old file to the new file. A changed line maps to the start of its replacement. */
    public int mapLine(int line) {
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
