package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.workspace.ChangedFile;
import io.reviewloop.workspace.ChangedFile.Status;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;

/** Removes some files' changes from a tree. It reads no large patch, so it stays fast with thousands of stray files. */
public record TreeFilter(GitMirror mirror, TreeIsh base, TreeIsh edited, List<MatchResult> entries) {
    private static final Pattern RAW = Pattern.compile("\\G:\\d+ (\\d+) \\w+ (\\w+) (\\w)\0([^\0]+)\0");
    private static final Pattern BINARY = Pattern.compile("(?<![^\0])-\t-\t([^\0]+)");

    public TreeFilter(GitMirror mirror, TreeIsh base, TreeIsh edited) {
        this(
                mirror,
                base,
                edited,
                mirror.smallDiff(base, edited)
                        .map(small -> RAW.matcher(small.raw()).results().toList())
                        .orElseGet(() -> diff(mirror, base, edited, "--raw", RAW)));
    }

    /** Decodes byte for byte, so that a file name that is not UTF-8 goes back to git unchanged. */
    private static List<MatchResult> diff(
            GitMirror mirror, TreeIsh base, TreeIsh edited, String format, Pattern entry) {
        String command = "diff-tree -r -z --no-renames --ignore-submodules=none";
        byte[] output = mirror.git().runForBytes(command, format, base.value(), edited.value());
        return entry.matcher(new String(output, ISO_8859_1)).results().toList();
    }

    public List<ChangedFile> changes() {
        Set<String> binaries = new HashSet<>();
        if (entries.stream().anyMatch(TreeFilter::addsExecutable)) {
            diff(mirror, base, edited, "--numstat", BINARY).forEach(file -> binaries.add(file.group(1)));
        }
        return entries.stream()
                .map(entry -> new ChangedFile(path(entry), status(entry, binaries.contains(entry.group(4)))))
                .toList();
    }

    private static Status status(MatchResult entry, boolean binary) {
        return switch (entry.group(3)) {
            case "A" -> binary && addsExecutable(entry) ? Status.ADDED_PROGRAM : Status.ADDED;
            case "D" -> Status.DELETED;
            default -> Status.MODIFIED;
        };
    }

    private static boolean addsExecutable(MatchResult entry) {
        return entry.group(3).equals("A") && entry.group(1).equals("100755");
    }

    private static String path(MatchResult entry) {
        return new String(entry.group(4).getBytes(ISO_8859_1), UTF_8);
    }

    /** The edited tree, with these paths as they are in the base. */
    public TreeId without(Set<String> paths) {
        return paths.isEmpty() && edited instanceof TreeId unchanged ? unchanged : only(path -> !paths.contains(path));
    }

    /** The base, with the changes to these paths. */
    public TreeId only(Predicate<String> paths) {
        String kept = entries.stream()
                .filter(entry -> paths.test(path(entry)))
                .map(entry -> "%s %s\t%s\0".formatted(entry.group(1), entry.group(2), entry.group(4)))
                .collect(joining());
        return mirror.editTree(
                base, git -> git.runWithInput(kept.getBytes(ISO_8859_1), "update-index -z --index-info"));
    }
}
