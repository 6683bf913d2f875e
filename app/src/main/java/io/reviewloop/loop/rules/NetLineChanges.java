package io.reviewloop.loop.rules;

import io.reviewloop.workspace.FileDiff;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** The lines that hunks remove and add, ignoring moved lines, white space and lines of only punctuation. */
record NetLineChanges(Set<String> removed, Set<String> added) {
    private static final Pattern SPACE = Pattern.compile("\\s+");

    static NetLineChanges of(Stream<FileDiff.Hunk> hunks) {
        Map<String, Integer> net = new HashMap<>();
        hunks.forEach(hunk -> {
            count(hunk.removed(), -1, net);
            count(hunk.added(), 1, net);
        });
        var lines = new NetLineChanges(new HashSet<>(), new HashSet<>());
        net.values().removeIf(count -> count == 0);
        net.forEach((line, count) -> (count < 0 ? lines.removed : lines.added).add(line));
        return lines;
    }

    static NetLineChanges of(FileDiff.Hunk hunk) {
        return of(Stream.of(hunk));
    }

    static NetLineChanges of(FileDiff file) {
        return of(file.hunks().stream());
    }

    private static void count(List<String> lines, int sign, Map<String, Integer> net) {
        lines.stream()
                .filter(line -> line.codePoints().anyMatch(Character::isLetterOrDigit))
                .forEach(line -> net.merge(stripWhitespace(line), sign, Integer::sum));
    }

    static String stripWhitespace(String line) {
        return SPACE.matcher(line).replaceAll("");
    }

    int size() {
        return removed.size() + added.size();
    }

    boolean includes(NetLineChanges other) {
        return removed.containsAll(other.removed) && added.containsAll(other.added);
    }
}
