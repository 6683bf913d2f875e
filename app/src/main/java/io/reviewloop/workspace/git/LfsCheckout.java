package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import io.reviewloop.platform.messages.TextFormat;
import io.reviewloop.workspace.Glob;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/** Replaces the Git LFS pointers in one build's worktree with their content. Paths are relative to the worktree. */
final class LfsCheckout {
    private static final Pattern FILTERED = Pattern.compile("([^\0]+)\0filter\0([^\0]*)\0");

    private final Worktree worktree;
    private final SubmoduleAndLfsCache cache;
    private final boolean anonymous;
    private final Map<String, List<String>> missingByReason = new LinkedHashMap<>();
    private long bytesLeft = SubmoduleAndLfsCache.MAX_BYTES;

    LfsCheckout(Worktree worktree, boolean anonymous) {
        this.worktree = worktree;
        this.cache = worktree.mirror().cache();
        this.anonymous = anonymous;
    }

    /** Whether any .gitattributes file among {@code files} enables LFS. This check starts no process. */
    boolean isLfsEnabled(String prefix, List<String> files) throws IOException {
        for (String path : files) {
            if (("/" + path).endsWith("/.gitattributes")
                    && read(prefix + path, 1 << 20).contains("filter=lfs")) {
                return true;
            }
        }
        return false;
    }

    /** {@code prefix} is empty or a submodule's folder with a slash. {@code config} is its .lfsconfig on the base. */
    void checkOut(GitRemote remote, String prefix, List<String> files, Map<String, String> config) throws IOException {
        List<String> fetched =
                files.stream().filter(path -> isFetched(path, config)).toList();
        Map<String, LfsPointer> pointers = pointers(remote, prefix, fetched);
        String address = config.getOrDefault("lfs.url", config.getOrDefault("remote.origin.lfsurl", remote.url()));
        String name = RepositoryUrlParser.resolve(address.replaceFirst("/info/lfs/*$", ""), remote.url())
                .orElse(null);
        if (name == null) {
            String reason = "the LFS server is not a repository on this repository's host";
            pointers.keySet().forEach(path -> recordMissing(path, reason));
            return;
        }

        Map<String, LfsPointer> withinLimit = new LinkedHashMap<>();
        Map<LfsPointer, Path> wanted = new HashMap<>();
        for (var file : pointers.entrySet()) {
            LfsPointer pointer = file.getValue();
            if (pointer.size() > bytesLeft) {
                long limit = SubmoduleAndLfsCache.MAX_BYTES >> 30;
                recordMissing(file.getKey(), "a build gets at most %d GiB of LFS files".formatted(limit));
                continue;
            }
            bytesLeft -= pointer.size();
            withinLimit.put(file.getKey(), pointer);
            Path cached = cache.lfsObject(name, anonymous, pointer);
            if (!Files.exists(cached)) {
                wanted.put(pointer, cached);
            }
        }
        Map<LfsPointer, String> failures = new LfsClient(remote.linked(name, remote.git(), anonymous)).download(wanted);
        for (var file : withinLimit.entrySet()) {
            String failure = failures.get(file.getValue());
            if (failure != null) {
                recordMissing(file.getKey(), failure);
                continue;
            }
            // Write into the pointer's file, which keeps its mode. A hard link would let a build change the cache.
            try (OutputStream out =
                    Files.newOutputStream(worktree.file(file.getKey()).orElseThrow())) {
                Files.copy(cache.lfsObject(name, anonymous, file.getValue()), out);
            }
        }
    }

    /** A file that looks like a pointer but lacks the LFS attribute, such as a test sample, is left alone. */
    private Map<String, LfsPointer> pointers(GitRemote remote, String prefix, List<String> files) throws IOException {
        // The mirror disables all filters, so the attributes are read through a repository in the cache.
        Git git = cache.repository(remote.name(), anonymous)
                .withWorkTree(worktree.folder().resolve(prefix));
        List<String> filtered = FILTERED.matcher(git.runOnPaths(files, "check-attr -z --stdin filter"))
                .results()
                .filter(file -> file.group(2).equals("lfs"))
                .map(file -> prefix + file.group(1))
                .toList();
        Map<String, LfsPointer> pointers = new LinkedHashMap<>();
        for (String path : filtered) {
            LfsPointer.parse(read(path, LfsPointer.MAX_BYTES)).ifPresent(pointer -> pointers.put(path, pointer));
        }
        return pointers;
    }

    /** A normal clone skips the files that .lfsconfig excludes, so the build does not expect their content. */
    static boolean isFetched(String path, Map<String, String> config) {
        String included = config.getOrDefault("lfs.fetchinclude", "");
        return (included.isBlank() || matches(included, path))
                && !matches(config.getOrDefault("lfs.fetchexclude", ""), path);
    }

    private static boolean matches(String patterns, String path) {
        return Stream.of(patterns.split(",", -1))
                .map(pattern -> pattern.strip().replaceFirst("/$", ""))
                .anyMatch(pattern -> !pattern.isEmpty() && Glob.covers(pattern, path));
    }

    /** Empty for a symbolic link, and for a file that is too large. */
    private String read(String path, int maxBytes) throws IOException {
        return new String(worktree.read(path, maxBytes).orElse(new byte[0]), ISO_8859_1);
    }

    private void recordMissing(String path, String reason) {
        missingByReason.computeIfAbsent(reason, first -> new ArrayList<>()).add(path);
    }

    /** One sentence for each reason rather than for each file, because there can be thousands of files. */
    List<String> missing() {
        List<String> sentences = new ArrayList<>();
        missingByReason.forEach((reason, paths) -> sentences.add("The Git LFS %s %s could not be fetched: %s."
                .formatted(paths.size() == 1 ? "file" : "files", TextFormat.list(paths), reason)));
        return sentences;
    }
}
