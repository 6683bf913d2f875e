package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.stream.Collectors.joining;

import io.reviewloop.model.Prose;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.springframework.util.AntPathMatcher;

/** Replaces the Git LFS pointers of one verification by their content. Paths are relative to the worktree. */
final class LfsFiles {
    private static final Pattern FILTERED = Pattern.compile("([^\0]+)\0filter\0([^\0]*)\0");
    private static final AntPathMatcher GLOB = new AntPathMatcher();

    private final Worktree worktree;
    private final boolean anonymous;
    private final Map<String, List<String>> missingByReason = new LinkedHashMap<>();
    private long bytesLeft = LinkedCache.MOST_BYTES;

    LfsFiles(Worktree worktree, boolean anonymous) {
        this.worktree = worktree;
        this.anonymous = anonymous;
    }

    /** Whether any attributes file among these turns LFS on. It starts no process. */
    boolean areUsedIn(String prefix, List<String> files) throws IOException {
        for (String path : files) {
            if (("/" + path).endsWith("/.gitattributes")
                    && read(prefix + path, 1 << 20).contains("filter=lfs")) {
                return true;
            }
        }
        return false;
    }

    /**
     * @param prefix the folder of the repository that {@code files} belong to: empty, or a submodule's with a slash
     * @param config that repository's .lfsconfig on the base branch
     */
    void checkOut(Remote remote, String prefix, List<String> files, Map<String, String> config) throws IOException {
        Map<String, LfsPointer> pointers = pointers(
                remote,
                prefix,
                files.stream().filter(path -> isFetched(path, config)).toList());
        String address = config.getOrDefault("lfs.url", config.getOrDefault("remote.origin.lfsurl", remote.url()));
        String name = RepositoryAddress.resolve(address.replaceFirst("/info/lfs/*$", ""), remote.url())
                .orElse(null);
        if (name == null) {
            pointers.keySet()
                    .forEach(path -> miss(path, "the LFS server is not a repository on this repository's host"));
            return;
        }
        LinkedCache cache = worktree.mirror().linkedCache();
        Map<String, LfsPointer> withinLimit = new LinkedHashMap<>();
        Map<LfsPointer, Path> wanted = new HashMap<>();
        for (var file : pointers.entrySet()) {
            LfsPointer pointer = file.getValue();
            if (pointer.size() > bytesLeft) {
                miss(file.getKey(), "a build gets at most %d GiB of LFS files".formatted(LinkedCache.MOST_BYTES >> 30));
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
                miss(file.getKey(), failure);
                continue;
            }
            // Written into the pointer's file, which keeps its mode. A hard link would let a build change the cache.
            try (OutputStream out =
                    Files.newOutputStream(worktree.file(file.getKey()).orElseThrow())) {
                Files.copy(cache.lfsObject(name, anonymous, file.getValue()), out);
            }
        }
    }

    /** A file that looks like a pointer but lacks the attribute, such as a test's sample, stays as it is. */
    private Map<String, LfsPointer> pointers(Remote remote, String prefix, List<String> files) throws IOException {
        // The mirror switches every filter off, so git is asked through a repository of the cache.
        Git git = worktree.mirror()
                .linkedCache()
                .repository(remote.name(), anonymous)
                .workingIn(worktree.folder().resolve(prefix));
        byte[] paths =
                files.stream().map(path -> path + "\0").collect(joining()).getBytes(UTF_8);
        List<String> filtered = FILTERED.matcher(
                        new String(git.bytes(paths, "check-attr", "-z", "--stdin", "filter"), UTF_8))
                .results()
                .filter(file -> file.group(2).equals("lfs"))
                .map(file -> prefix + file.group(1))
                .toList();
        Map<String, LfsPointer> pointers = new LinkedHashMap<>();
        for (String path : filtered) {
            LfsPointer.parse(read(path, LfsPointer.LARGEST)).ifPresent(pointer -> pointers.put(path, pointer));
        }
        return pointers;
    }

    /** A clone leaves the pointers that .lfsconfig excludes, so the build does not expect their content. */
    static boolean isFetched(String path, Map<String, String> config) {
        String included = config.getOrDefault("lfs.fetchinclude", "");
        return (included.isBlank() || matches(included, path))
                && !matches(config.getOrDefault("lfs.fetchexclude", ""), path);
    }

    private static boolean matches(String patterns, String path) {
        return Stream.of(patterns.split(",", -1))
                .map(pattern -> pattern.strip().replaceFirst("/$", ""))
                .filter(pattern -> !pattern.isEmpty())
                .map(pattern -> pattern.contains("/") ? pattern.replaceFirst("^/", "") : "**/" + pattern)
                .anyMatch(pattern -> GLOB.match(pattern + "/**", path));
    }

    /** Empty for a link, and for a file that is too large. */
    private String read(String path, int largest) throws IOException {
        Optional<Path> file = worktree.file(path);
        return file.isPresent() && Files.size(file.get()) <= largest ? Files.readString(file.get(), ISO_8859_1) : "";
    }

    private void miss(String path, String reason) {
        missingByReason.computeIfAbsent(reason, first -> new ArrayList<>()).add(path);
    }

    /** Files that are missing for the same reason share a sentence, as there can be thousands. */
    List<String> missing() {
        return missingByReason.entrySet().stream()
                .map(missing -> "The Git LFS %s %s could not be fetched: %s."
                        .formatted(
                                missing.getValue().size() == 1 ? "file" : "files",
                                Prose.list(missing.getValue()),
                                missing.getKey()))
                .toList();
    }
}
