package io.reviewloop.workspace.git;

import io.reviewloop.workspace.TreeDiff.Kind;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.apache.commons.lang3.Strings;

/** The files and submodules of a tree, in git's order. It answers most questions about a path without a process. */
public final class TreeListing {
    private static final Pattern LISTED = Pattern.compile("(\\d+) \\w+ ([0-9a-f]+) +(\\d+|-)\t([^\0]+)\0");
    private static final Pattern UNREADABLE = Pattern.compile("(?:^|\0)\\d+ blob [0-9a-f]+ +BAD\t");

    /** Git gives these paths a meaning of their own, or cannot be told them as they are listed. */
    private static final Pattern SPECIAL_PATH = Pattern.compile("(?s).*[\\p{Cc}\\uFFFD].*|(.*/)?\\.{0,2}(/.*)?");

    record Entry(Kind kind, boolean executable, String oid, long size, String path) {}

    private final Map<String, Entry> byPath = new LinkedHashMap<>();
    private final List<Entry> entries;
    private final boolean complete;

    /** {@code output} is that of {@code git ls-tree -z --long}. */
    TreeListing(String output, boolean complete) {
        if (UNREADABLE.matcher(output).find()) {
            throw new GitException("git cannot read a file in its mirror.");
        }
        this.complete = complete;
        this.entries = LISTED.matcher(output)
                .results()
                .filter(listed -> !listed.group(1).equals("040000"))
                .map(listed -> new Entry(
                        GitTreeReader.kind(listed.group(1)),
                        listed.group(1).equals("100755"),
                        listed.group(2),
                        listed.group(3).equals("-") ? 0 : Long.parseLong(listed.group(3)),
                        listed.group(4)))
                .toList();
        entries.forEach(entry -> byPath.putIfAbsent(entry.path(), entry));
    }

    List<Entry> entries() {
        return entries;
    }

    /** False for a path that is, or leads through, a symbolic link or a submodule. */
    boolean canAnswerFor(String path) {
        return complete
                && !SPECIAL_PATH.matcher(path).matches()
                && IntStream.iterate(path.length(), end -> end > 0, end -> path.lastIndexOf('/', end - 1))
                        .mapToObj(end -> byPath.get(path.substring(0, end)))
                        .allMatch(entry -> entry == null || entry.kind() == Kind.FILE);
    }

    Optional<Entry> find(String path) {
        return Optional.ofNullable(byPath.get(path));
    }

    /** The entries at or below these paths, or all if there are none. Empty if only git can tell. */
    Optional<List<String>> pathsAt(List<String> paths) {
        if (!complete || !paths.stream().allMatch(path -> canAnswerFor(Strings.CS.removeEnd(path, "/")))) {
            return Optional.empty();
        }
        List<String> folders = paths.stream()
                .map(path -> Strings.CS.appendIfMissing(path, "/"))
                .toList();
        return Optional.of(entries.stream()
                .map(Entry::path)
                .filter(path -> paths.isEmpty()
                        || paths.contains(path)
                        || folders.stream().anyMatch(path::startsWith))
                .toList());
    }
}
