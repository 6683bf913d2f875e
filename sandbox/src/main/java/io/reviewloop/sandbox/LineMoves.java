package io.reviewloop.sandbox;

import java.util.HashMap;
import java.util.Iterator;
import java.util.Map;
import java.util.OptionalInt;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** How the lines of each file have moved between two commits. */
record LineMoves(Map<String, String> patchOfFile) {
    private static final Pattern CHANGED_FILE = Pattern.compile("\\G:[^\0]+([A-Z])\0([^\0]+)\0");
    private static final Pattern PATCH_START = Pattern.compile("(?md)^diff --git ");
    private static final Pattern HUNK = Pattern.compile("(?md)^@@ -(\\d+)(?:,(\\d+))? \\+\\d+(?:,(\\d+))? @@");

    /** Git lists the files, and then prints their patches in the same order. Only the list has the names unquoted. */
    static LineMoves parse(String rawDiffWithPatch) {
        if (rawDiffWithPatch.isEmpty()) {
            return new LineMoves(Map.of());
        }
        Iterator<String> patches = PATCH_START
                .splitAsStream(rawDiffWithPatch.substring(rawDiffWithPatch.indexOf("\0\0") + 2))
                .filter(patch -> !patch.isEmpty())
                .iterator();
        Map<String, String> patchOfFile = new HashMap<>();
        for (MatchResult file : CHANGED_FILE.matcher(rawDiffWithPatch).results().toList()) {
            // A file whose type has changed gets two patches: one deletes it, and one adds it.
            patchOfFile.put(
                    file.group(2), file.group(1).equals("T") ? patches.next() + patches.next() : patches.next());
        }
        return new LineMoves(patchOfFile);
    }

    /** How far these lines have moved, or empty if one of them was changed. */
    OptionalInt shift(String file, int first, int last) {
        int shift = 0;
        for (MatchResult hunk :
                HUNK.matcher(patchOfFile.getOrDefault(file, "")).results().toList()) {
            int start = Integer.parseInt(hunk.group(1));
            int removed = hunk.group(2) == null ? 1 : Integer.parseInt(hunk.group(2));
            int added = hunk.group(3) == null ? 1 : Integer.parseInt(hunk.group(3));
            int lastOldLine = removed == 0 ? start : start + removed - 1;
            if (lastOldLine < first) {
                shift += added - removed;
            } else if (removed == 0 ? start < last : start <= last) {
                return OptionalInt.empty();
            }
        }
        return OptionalInt.of(shift);
    }
}
