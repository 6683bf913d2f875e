package io.reviewloop.diffcheck;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.Pattern;

/** Follows symbolic links through a tree as the file system would, without touching one. */
final class Symlinks {
    /** Linux gives up here too. */
    private static final int MOST_HOPS = 40;

    private static final Pattern ABSOLUTE = Pattern.compile("[/\\\\]|[A-Za-z]:");

    private Symlinks() {}

    /** The links that lead out of the tree and did not before. Changing one link can turn another outwards. */
    static List<String> newlyLeaving(Map<String, String> before, Map<String, String> after) {
        Predicate<String> leftBefore = leavesIn(before);
        return after.keySet().stream()
                .filter(leavesIn(after))
                .filter(link -> !(Objects.equals(after.get(link), before.get(link)) && leftBefore.test(link)))
                .sorted()
                .toList();
    }

    /** On file systems that heed case or on those that do not. */
    private static Predicate<String> leavesIn(Map<String, String> links) {
        Map<String, String> anyCase = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        anyCase.putAll(links);
        return link -> leaves(link, links) || leaves(link, anyCase);
    }

    private static boolean leaves(String link, Map<String, String> links) {
        Deque<String> ahead = new ArrayDeque<>(List.of(link.split("/", -1)));
        Deque<String> at = new ArrayDeque<>();
        int hops = 0;
        while (!ahead.isEmpty()) {
            String name = ahead.removeFirst();
            if (name.equalsIgnoreCase(".git") || (name.equals("..") && at.pollLast() == null)) {
                return true;
            }
            if (name.isEmpty() || name.equals(".") || name.equals("..")) {
                continue;
            }
            at.addLast(name);
            String target = links.get(String.join("/", at));
            if (target != null) {
                if (++hops > MOST_HOPS || ABSOLUTE.matcher(target).lookingAt()) {
                    return true;
                }
                at.removeLast();
                new ArrayDeque<>(List.of(target.split("[/\\\\]", -1)))
                        .descendingIterator()
                        .forEachRemaining(ahead::addFirst);
            }
        }
        return false;
    }
}
