package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.platform.Lists;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.platform.process.ChildProcess;
import io.reviewloop.workspace.BaseBranchFiles;
import io.reviewloop.workspace.FileDiff.Hunk;
import io.reviewloop.workspace.PatchReader;
import io.reviewloop.workspace.TreeDiff;
import io.reviewloop.workspace.TreeDiff.Kind;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.regex.MatchResult;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.springframework.util.LinkedMultiValueMap;

/** Reads many files of a tree with few git processes. */
record GitTreeReader(Git git) {
    private static final String LIST = "ls-tree -z --long";
    private static final Pattern LISTED = Pattern.compile("(\\d+) blob ([0-9a-f]+) +(\\d+)\t([^\0]+)\0");
    private static final Pattern UNREADABLE = Pattern.compile("(?:^|\0)\\d+ blob [0-9a-f]+ +BAD\t");
    private static final Pattern CHANGED = Pattern.compile("\\G:(\\d+) (\\d+) [^\0]+\0([^\0]+)\0");
    private static final long MAX_FILE_BYTES = 256 * 1024;
    private static final int MAX_FILES = 3000;
    private static final long MAX_TOTAL_BYTES = 8 * 1024 * 1024;

    private record Blob(String mode, String oid, long size, String path) {}

    BaseBranchFiles filesIn(CommitId commit, Predicate<String> wanted) {
        List<Blob> listed = listAll(commit);
        Map<String, String> contents = new TreeMap<>();
        listed.forEach(blob -> contents.put(blob.path(), ""));
        List<Blob> candidates = listed.stream()
                .filter(blob ->
                        kind(blob.mode()) == Kind.FILE && blob.size() <= MAX_FILE_BYTES && wanted.test(blob.path()))
                // Workflows and the files near the top matter most, so the limits must not crowd them out.
                .sorted(Comparator.comparing(blob ->
                        blob.path().startsWith(".github/") ? 2 : blob.path().split("/", -1).length))
                .limit(MAX_FILES)
                .toList();
        List<Blob> chosen = new ArrayList<>();
        long bytes = 0;
        for (Blob blob : candidates) {
            bytes += blob.size();
            if (bytes <= MAX_TOTAL_BYTES) {
                chosen.add(blob);
            }
        }
        contents.putAll(read(chosen));
        Stream<Blob> executables = listed.stream().filter(blob -> blob.mode().equals("100755"));
        return new BaseBranchFiles(contents, executables.map(Blob::path).collect(Collectors.toSet()));
    }

    TreeDiff diff(TreeIsh from, TreeIsh to) {
        // Diff every file as text, whatever its content or attributes, because a binary file can also contain a secret.
        String command = "diff-tree -r -z --raw --patch --unified=0 --text --no-renames --ignore-submodules=none";
        ChildProcess.Result result = git.tryRun(command, from.value(), to.value());
        if (result.out().overflowed()) {
            return new TreeDiff(List.of(), Long.MAX_VALUE, Map.of(), Map.of());
        }
        if (!result.succeeded()) {
            throw Git.failure("diff-tree", result);
        }
        byte[] output = result.out().bytes();
        List<TreeDiff.Entry> entries = entries(new String(output, UTF_8));
        return entries.stream().anyMatch(entry -> entry.involves(Kind.LINK))
                ? new TreeDiff(entries, output.length, links(from), links(to))
                : new TreeDiff(entries, output.length, Map.of(), Map.of());
    }

    /** Git prints a list of the files first, then their patches in the same order. */
    private static List<TreeDiff.Entry> entries(String output) {
        List<MatchResult> files = CHANGED.matcher(output).results().toList();
        if (files.isEmpty()) {
            return List.of();
        }
        // A file that becomes a link has two parts under the same header.
        var byHeader = new LinkedMultiValueMap<String, Hunk>();
        PatchReader.parts(output.substring(files.get(files.size() - 1).end() + 1))
                .forEach(part -> {
                    String header = part.substring(0, part.indexOf('\n'));
                    byHeader.addAll(header, PatchReader.hunks(part));
                });
        Iterator<List<Hunk>> hunks = byHeader.values().iterator();
        return files.stream().map(file -> entry(file, hunks.next())).toList();
    }

    private static TreeDiff.Entry entry(MatchResult file, List<Hunk> hunks) {
        List<String> added =
                hunks.stream().flatMap(hunk -> hunk.added().stream()).toList();
        List<String> removed =
                hunks.stream().flatMap(hunk -> hunk.removed().stream()).toList();
        return new TreeDiff.Entry(file.group(3), kind(file.group(1)), kind(file.group(2)), added, removed);
    }

    private Map<String, String> links(TreeIsh tree) {
        return read(blobsIn(git.runForBytes(LIST, "-r", tree.value())).stream()
                .filter(blob -> kind(blob.mode()) == Kind.LINK)
                .toList());
    }

    /** If the full listing is too large, lists only the files at the top level and in .github. */
    private List<Blob> listAll(CommitId commit) {
        ChildProcess.Result fullListing = git.tryRun(LIST, "-r", commit.value());
        if (fullListing.out().overflowed()) {
            List<Blob> top = blobsIn(git.runForBytes(LIST, commit.value()));
            return Lists.concat(top, blobsIn(git.runForBytes(LIST, "-r", commit.value(), ".github")));
        }
        if (!fullListing.succeeded()) {
            throw Git.failure("ls-tree", fullListing);
        }
        return blobsIn(fullListing.out().bytes());
    }

    private static List<Blob> blobsIn(byte[] listing) {
        String text = new String(listing, UTF_8);
        if (UNREADABLE.matcher(text).find()) {
            throw new GitException("git cannot read a file in its mirror.");
        }
        return LISTED.matcher(text)
                .results()
                .map(blob -> new Blob(blob.group(1), blob.group(2), Long.parseLong(blob.group(3)), blob.group(4)))
                .toList();
    }

    private Map<String, String> read(List<Blob> blobs) {
        if (blobs.isEmpty()) {
            return Map.of();
        }
        String ids = blobs.stream().map(blob -> blob.oid() + "\n").collect(joining());
        byte[] output = git.runForBytes(ids.getBytes(UTF_8), "cat-file --batch=");
        Map<String, String> contents = new HashMap<>();
        int offset = 0;
        for (Blob blob : blobs) {
            // Git prints a line break before and after each blob's content.
            int size = Math.toIntExact(blob.size());
            contents.put(blob.path(), new String(output, offset + 1, size, UTF_8));
            offset += size + 2;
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
