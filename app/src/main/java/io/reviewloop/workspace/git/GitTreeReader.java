package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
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
import io.reviewloop.workspace.git.TreeListing.Entry;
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
import org.springframework.util.ObjectUtils;

/** Reads many files of a tree with few git processes. */
record GitTreeReader(Git git) {
    private static final String LIST = "ls-tree -z --long";

    private static final Pattern CHANGED = Pattern.compile("\\G:(\\d+) (\\d+) [^\0]+\0([^\0]+)\0");
    private static final long MAX_FILE_BYTES = 256 * 1024;
    private static final int MAX_FILES = 3000;
    private static final long MAX_TOTAL_BYTES = 8 * 1024 * 1024;

    BaseBranchFiles filesIn(TreeListing listing, Predicate<String> wanted) {
        List<Entry> listed = listing.entries().stream()
                .filter(entry -> entry.kind() != Kind.SUBMODULE)
                .toList();
        Map<String, String> contents = new TreeMap<>();
        listed.forEach(blob -> contents.put(blob.path(), ""));
        List<Entry> candidates = listed.stream()
                .filter(blob -> blob.kind() == Kind.FILE && blob.size() <= MAX_FILE_BYTES && wanted.test(blob.path()))
                // Workflows and the files near the top matter most, so the limits must not crowd them out.
                .sorted(Comparator.comparing(blob ->
                        blob.path().startsWith(".github/") ? 2 : blob.path().split("/", -1).length))
                .limit(MAX_FILES)
                .toList();
        List<Entry> chosen = new ArrayList<>();
        long bytes = 0;
        for (Entry blob : candidates) {
            bytes += blob.size();
            if (bytes <= MAX_TOTAL_BYTES) {
                chosen.add(blob);
            }
        }
        contents.putAll(read(chosen));
        Stream<Entry> executables = listed.stream().filter(Entry::executable);
        return new BaseBranchFiles(contents, executables.map(Entry::path).collect(Collectors.toSet()));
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
        String text = new String(output, UTF_8);
        // Git prints a list of the files first, then their patches in the same order.
        List<MatchResult> files = CHANGED.matcher(text).results().toList();
        String patch =
                Lists.last(files).map(last -> text.substring(last.end() + 1)).orElse("");
        return withLinks(from, to, entries(files, patch), output.length);
    }

    /** Gives the result of the other method, for a diff that has no binary file. */
    TreeDiff diff(TreeIsh from, TreeIsh to, SmallDiff small) {
        String raw = new String(small.raw().getBytes(ISO_8859_1), UTF_8);
        List<TreeDiff.Entry> entries =
                entries(CHANGED.matcher(raw).results().toList(), small.patch().text());
        return withLinks(from, to, entries, small.patch().bytes().length);
    }

    private TreeDiff withLinks(TreeIsh from, TreeIsh to, List<TreeDiff.Entry> entries, long bytes) {
        return entries.stream().anyMatch(entry -> entry.involves(Kind.LINK))
                ? new TreeDiff(entries, bytes, links(from), links(to))
                : new TreeDiff(entries, bytes, Map.of(), Map.of());
    }

    private static List<TreeDiff.Entry> entries(List<MatchResult> files, String patch) {
        // A file that becomes a link has two parts under the same header.
        var byHeader = new LinkedMultiValueMap<String, Hunk>();
        PatchReader.parts(patch).forEach(part -> {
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
        return read(new TreeListing(listText("-r", tree.value()), true)
                .entries().stream().filter(blob -> blob.kind() == Kind.LINK).toList());
    }

    /** If the full listing is too large, lists only the files at the top level and in .github. */
    TreeListing list(CommitId commit) {
        ChildProcess.Result fullListing = git.tryRun(LIST, "-r", commit.value());
        if (fullListing.out().overflowed()) {
            return new TreeListing(listText(commit.value()) + listText("-r", commit.value(), ".github"), false);
        }
        if (!fullListing.succeeded()) {
            throw Git.failure("ls-tree", fullListing);
        }
        return new TreeListing(new String(fullListing.out().bytes(), UTF_8), true);
    }

    private String listText(String... arguments) {
        return new String(git.runForBytes(ObjectUtils.addObjectToArray(arguments, LIST, 0)), UTF_8);
    }

    private Map<String, String> read(List<Entry> blobs) {
        if (blobs.isEmpty()) {
            return Map.of();
        }
        String ids = blobs.stream().map(blob -> blob.oid() + "\n").collect(joining());
        byte[] output = git.runForBytes(ids.getBytes(UTF_8), "cat-file --batch=");
        Map<String, String> contents = new HashMap<>();
        int offset = 0;
        for (Entry blob : blobs) {
            // Git prints a line break before and after each blob's content.
            int size = Math.toIntExact(blob.size());
            contents.put(blob.path(), new String(output, offset + 1, size, UTF_8));
            offset += size + 2;
        }
        return contents;
    }

    static Kind kind(String mode) {
        return switch (mode) {
            case "000000" -> Kind.ABSENT;
            case "120000" -> Kind.LINK;
            case "160000" -> Kind.SUBMODULE;
            default -> Kind.FILE;
        };
    }
}
