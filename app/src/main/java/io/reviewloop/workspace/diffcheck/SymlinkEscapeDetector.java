package io.reviewloop.workspace.diffcheck;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Resolves the symbolic links of a git tree as a file system would, but in memory. */
final class SymlinkEscapeDetector {
    /** The same limit as in Linux. */
    private static final int MAX_HOPS = 40;

    private static final Pattern ABSOLUTE = Pattern.compile("[/\\\\]|[A-Za-z]:");

    private SymlinkEscapeDetector() {}

    /** The links that point outside the tree and did not before. Changing one link can make another point outside. */
    static List<String> findNewEscapes(Map<String, String> before, Map<String, String> after) {
        Predicate<String> escapedBefore = escapesIn(before);
        return after.keySet().stream()
                .filter(escapesIn(after))
                .filter(link -> !(Objects.equals(after.get(link), before.get(link)) && escapedBefore.test(link)))
                .sorted()
                .toList();
    }

    /** Whether a link escapes on either a case-sensitive or a case-insensitive file system. */
    private static Predicate<String> escapesIn(Map<String, String> links) {
        Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.putAll(links);
        return link -> escapes(link, links) || escapes(link, anyCase);
    }

    private static boolean escapes(String link, Map<String, String> links) {
        Deque<String> remaining = new ArrayDeque<>(List.of(link.split("/", -1)));
        Deque<String> resolved = new ArrayDeque<>();
        int hops = 0;
        while (!remaining.isEmpty()) {
            String name = remaining.removeFirst();
            if (name.equalsIgnoreCase(".git") || (name.equals("..") && resolved.pollLast() == null)) {
                return true;
            }
            if (name.isEmpty() || name.equals(".") || name.equals("..")) {
                continue;
            }
            resolved.addLast(name);
            String target = links.get(String.join("/", resolved));
            if (target != null) {
                if (++hops > MAX_HOPS || ABSOLUTE.matcher(target).lookingAt()) {
                    return true;
                }
                resolved.removeLast();
                new ArrayDeque<>(List.of(target.split("[/\\\\]", -1)))
                        .descendingIterator()
                        .forEachRemaining(remaining::addFirst);
            }
        }
        return false;
    }
}
