package io.reviewloop.workspace.testsource;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.platform.ids.TreeIsh;
import io.reviewloop.workspace.FileStat;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.TreeFilter;
import java.nio.charset.Charset;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** What the change from {@code head} to {@code tree} does to tests. */
public record TestChanges(GitMirror mirror, TreeIsh head, TreeIsh tree) {

    /** A larger file is data, and not a test. */
    private static final long MAX_FILE_BYTES = 4 << 20;

    public Optional<WeakenedTests> findWeakened() {
        return WeakenedTestDetector.find(paths().stream()
                .filter(WeakenedTestDetector::reads)
                .map(path ->
                        new WeakenedTestDetector.FileChange(path, read(head, path, UTF_8), read(tree, path, UTF_8)))
                .toList());
    }

    /** The test code of each file in which it has changed, by path. */
    public Map<String, String> changedTestCode() {
        Map<String, String> code = new LinkedHashMap<>();
        for (String path : paths()) {
            if (TestFiles.isTest(path)) {
                code.put(path, read(tree, path, UTF_8));
            } else if (changesRustTests(path)) {
                code.put(path, RustTestCode.of(read(tree, path, UTF_8)).tests());
            }
        }
        return code;
    }

    /** Whether anything but tests has changed. Otherwise there is no fix to leave out. */
    public boolean changesMoreThanTests() {
        return paths().stream().anyMatch(path -> !TestFiles.isTest(path));
    }

    /** The head with the changes to tests, and without the fix. */
    public TreeId testsAlone() {
        List<String> others =
                paths().stream().filter(path -> !TestFiles.isTest(path)).toList();
        TreeId result = new TreeFilter(mirror, head, tree).only(TestFiles::isTest);
        for (String path : others) {
            // ISO 8859-1 keeps every byte as it is.
            String old = changesRustTests(path) ? read(head, path, ISO_8859_1) : "";
            if (!old.isEmpty()) {
                String source = RustTestCode.of(old).rest() + "\n"
                        + RustTestCode.of(read(tree, path, ISO_8859_1)).tests();
                result = mirror.withFile(result, path, source.getBytes(ISO_8859_1));
            }
        }
        return result;
    }

    private boolean changesRustTests(String path) {
        return path.endsWith(".rs")
                && !RustTestCode.of(read(head, path, UTF_8))
                        .tests()
                        .equals(RustTestCode.of(read(tree, path, UTF_8)).tests());
    }

    private List<String> paths() {
        return mirror.stats(head, tree).stream().map(FileStat::path).toList();
    }

    private String read(TreeIsh version, String path, Charset charset) {
        return mirror.sizeOf(version, path)
                .filter(size -> size <= MAX_FILE_BYTES)
                .flatMap(size -> mirror.read(version, path))
                .map(bytes -> new String(bytes, charset))
                .orElse("");
    }
}
