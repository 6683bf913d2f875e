package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.BaseFiles;
import io.reviewloop.model.CommitId;
import io.reviewloop.model.TreeDiff;
import io.reviewloop.model.TreeDiff.Kind;
import io.reviewloop.model.TreeIsh;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** Reads much of a tree with few git processes. */
record Trees(Git git) {
    private static final Pattern LISTED = Pattern.compile("(\\d+) blob ([0-9a-f]+) +(\\d+)\t([^\0]+)\0");
    private static final Pattern UNREADABLE = Pattern.compile("(?:^|\0)\\d+ blob [0-9a-f]+ +BAD\t");
    private static final Pattern CHANGED = Pattern.compile("\\G:(\\d+) (\\d+) [^\0]+\0([^\0]+)\0");
    private static final long LARGEST_FILE = 256 * 1024;
    private static final int MOST_FILES = 3000;
    private static final long MOST_BYTES = 8 * 1024 * 1024;

    private record Blob(String mode, String oid, int size, String path) {}

    BaseFiles filesIn(CommitId commit, Predicate<String> wanted) {
        List<Blob> listed = listAll(commit);
        Map<String, String> contents = new TreeMap<>();
        listed.forEach(blob -> contents.put(blob.path(), ""));
        List<Blob> candidates = listed.stream()
                .filter(blob ->
                        kind(blob.mode()) == Kind.FILE && blob.size() <= LARGEST_FILE && wanted.test(blob.path()))
                // Workflows and the files near the top matter most, so the limits must not crowd them out.
                .sorted(Comparator.comparing(blob ->
                        blob.path().startsWith(".github/") ? 2 : blob.path().split("/", -1).length))
                .limit(MOST_FILES)
                .toList();
        List<Blob> chosen = new ArrayList<>();
        long bytes = 0;
        for (Blob blob : candidates) {
            bytes += blob.size();
            if (bytes <= MOST_BYTES) {
                chosen.add(blob);
            }
        }
        contents.putAll(read(chosen));
        return new BaseFiles(
                contents,
                listed.stream()
                        .filter(blob -> blob.mode().equals("100755"))
                        .map(Blob::path)
                        .collect(Collectors.toSet()));
    }

    TreeDiff diff(TreeIsh from, TreeIsh to) {
        // As text, whatever the files hold or their attributes say: a secret in a binary file is one too.
        Program.Result result = git.attempt(
                "diff-tree",
                "-r",
                "-z",
                "--raw",
                "--patch",
                "--unified=0",
                "--text",
                "--no-renames",
                "--ignore-submodules=none",
                from.value(),
                to.value());
        if (result.out().overflowed()) {
            return new TreeDiff(List.of(), Long.MAX_VALUE, Map.of(), Map.of());
        }
        if (!result.succeeded()) {
            throw new GitException(GitException.Kind.OTHER, "git diff-tree failed: " + Git.complaint(result));
        }
        byte[] output = result.out().bytes();
        List<TreeDiff.Entry> entries = entries(new String(output, UTF_8));
        return entries.stream().anyMatch(entry -> entry.involves(Kind.LINK))
                ? new TreeDiff(entries, output.length, links(from), links(to))
                : new TreeDiff(entries, output.length, Map.of(), Map.of());
    }

    /** A list of the files comes first, then their patches in the same order. */
    private static List<TreeDiff.Entry> entries(String output) {
        List<MatchResult> files = CHANGED.matcher(output).results().toList();
        List<TreeDiff.Entry> entries = files.stream()
                .map(file -> new TreeDiff.Entry(
                        file.group(3), kind(file.group(1)), kind(file.group(2)), new ArrayList<>(), new ArrayList<>()))
                .toList();
        if (entries.isEmpty()) {
            return entries;
        }
        int index = -1;
        String header = "";
        boolean inHunk = false;
        for (String line :
                output.substring(files.get(files.size() - 1).end() + 1).split("\n", -1)) {
            if (line.startsWith("diff --git ")) {
                // A file that becomes a link has two patches under the same header.
                index += line.equals(header) ? 0 : 1;
                header = line;
                inHunk = false;
            } else if (line.startsWith("@@")) {
                inHunk = true;
            } else if (inHunk && line.startsWith("+")) {
                entries.get(index).added().add(line.substring(1));
            } else if (inHunk && line.startsWith("-")) {
                entries.get(index).removed().add(line.substring(1));
            }
        }
        return entries;
    }

    private Map<String, String> links(TreeIsh tree) {
        return read(list(Stream.of("-r", tree.value())).stream()
                .filter(blob -> kind(blob.mode()) == Kind.LINK)
                .toList());
    }

    private List<Blob> list(Stream<String> arguments) {
        byte[] listing = git.bytes(
                Stream.concat(Stream.of("ls-tree", "-z", "--long"), arguments).toArray(String[]::new));
        return blobsIn(listing);
    }

    /** Of a tree whose listing is too long to hold, only the files at the top and in .github are listed. */
    private List<Blob> listAll(CommitId commit) {
        Program.Result whole = git.attempt("ls-tree", "-z", "--long", "-r", commit.value());
        if (whole.out().overflowed()) {
            return Stream.concat(
                            list(Stream.of(commit.value())).stream(),
                            list(Stream.of("-r", commit.value(), ".github")).stream())
                    .toList();
        }
        if (!whole.succeeded()) {
            throw new GitException(GitException.Kind.OTHER, "git ls-tree failed: " + Git.complaint(whole));
        }
        return blobsIn(whole.out().bytes());
    }

    private static List<Blob> blobsIn(byte[] listing) {
        String text = new String(listing, UTF_8);
        if (UNREADABLE.matcher(text).find()) {
            throw new GitException(GitException.Kind.OTHER, "git cannot read a file in its mirror.");
        }
        return LISTED.matcher(text)
                .results()
                .map(blob -> new Blob(
                        blob.group(1),
                        blob.group(2),
                        (int) Math.min(Long.parseLong(blob.group(3)), Integer.MAX_VALUE),
                        blob.group(4)))
                .toList();
    }

    private Map<String, String> read(List<Blob> blobs) {
        if (blobs.isEmpty()) {
            return Map.of();
        }
        byte[] output = git.bytes(
                blobs.stream().map(blob -> blob.oid() + "\n").collect(joining()).getBytes(UTF_8),
                "cat-file",
                "--batch=");
        Map<String, String> contents = new HashMap<>();
        int offset = 0;
        for (Blob blob : blobs) {
            // Each stands between two line ends.
            contents.put(blob.path(), new String(output, offset + 1, blob.size(), UTF_8));
            offset += blob.size() + 2;
        }
        return contents;
    }

    private static Kind kind(String mode) {
        return switch (mode) {
            case "000000" -> Kind.ABSENT;
            case "120000" -> Kind.LINK;
            case "160000" -> Kind.SUBMODULE;
            default -> Kind.FILE;
        };
    }
}
