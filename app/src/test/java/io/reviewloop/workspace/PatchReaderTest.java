package io.reviewloop.workspace;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Tests parsing the diffs that real git prints. */
class PatchReaderTest {
    @TempDir
    Path folder;

    /**
     * Builds the tree from git objects alone, so that neither the file system nor the locale affects the file names.
     */
    private String tree(String mode, Map<String, String> files) throws Exception {
        var entries = new StringBuilder();
        for (var file : files.entrySet()) {
            entries.append("%s blob %s\t%s\0"
                    .formatted(
                            mode,
                            git(file.getValue(), "hash-object", "-w", "--stdin").strip(),
                            file.getKey()));
        }
        return git(entries.toString(), "mktree", "-z").strip();
    }

    private String git(String input, String... arguments) throws Exception {
        Process git = new ProcessBuilder(
                        Stream.concat(Stream.of("git"), Stream.of(arguments)).toList())
                .directory(folder.toFile())
                .start();
        try (var in = git.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(git.getInputStream().readAllBytes(), UTF_8);
        assertThat(git.waitFor()).isZero();
        return output;
    }

    @BeforeEach
    void createRepository() throws Exception {
        git("", "init", "--quiet", "--bare");
    }

    private List<FileDiff> diff(String from, String to) throws Exception {
        return new Patch(git("", "diff-tree", "-r", "--patch", "--binary", "--full-index", "--find-renames", from, to)
                        .getBytes(UTF_8))
                .files();
    }

    private List<FileDiff> diff(Map<String, String> before, Map<String, String> after) throws Exception {
        return diff(tree("100644", before), tree("100644", after));
    }

    @Test
    void unusualFileNamesAreReadUnchanged() throws Exception {
        List<String> names = List.of(
                "with space.txt", "fähre ⛴.txt", "\"quoted\"", "tab\t", "back\\101", "new\nline", "$1 b", "bell\7");

        assertThat(diff(Map.of(), names.stream().collect(Collectors.toMap(name -> name, name -> "x\n"))))
                .allMatch(file -> file.before().matches("0+"))
                .extracting(FileDiff::path)
                .containsExactlyInAnyOrderElementsOf(names);
    }

    @Test
    void aRenameHasBothNames() throws Exception {
        assertThat(diff(Map.of("old name", "x\n"), Map.of("fähre", "x\n")))
                .containsExactly(new FileDiff("old name", "fähre", "", "", List.of()));
    }

    @Test
    void hunksContainNeitherLineEndingsNorGitsNoNewlineMarkers() throws Exception {
        assertThat(diff(
                        Map.of("a", "one\r\n-- two\r\nthree\r\nend"),
                        Map.of("a", "one\r\n++ 2\r\ndiff --git a/x b/x\r\nthree\r\nend\r\n")))
                .singleElement()
                .extracting(FileDiff::hunks)
                .isEqualTo(List.of(
                        new FileDiff.Hunk(2, List.of("-- two"), List.of("++ 2", "diff --git a/x b/x")),
                        new FileDiff.Hunk(4, List.of("end"), List.of("end"))));
    }

    @Test
    void aBinaryFileHasItsContentIdsAndNoHunks() throws Exception {
        FileDiff file = diff(Map.of("a", "\0one"), Map.of("a", "\0two")).get(0);

        assertThat(file.hunks()).isEmpty();
        assertThat(file.after())
                .isEqualTo(git("\0two", "hash-object", "--stdin").strip());
    }

    @Test
    void aFileThatBecomesALinkIsADeletionAndACreation() throws Exception {
        assertThat(diff(tree("100644", Map.of("a", "text\n")), tree("120000", Map.of("a", "target"))))
                .extracting(FileDiff::isDeletion, file -> file.before().matches("0+"), FileDiff::hunks)
                .containsExactly(
                        tuple(true, false, List.of(new FileDiff.Hunk(1, List.of("text"), List.of()))),
                        tuple(false, true, List.of(new FileDiff.Hunk(1, List.of(), List.of("target")))));
    }
}
