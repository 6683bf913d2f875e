package io.reviewloop.workspace.git;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.workspace.TreeDiff.Entry;
import io.reviewloop.workspace.TreeDiff.Kind;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class GitTreeReaderTest {
    @Test
    void eachChangedLineBelongsToItsFile(@TempDir Path folder) throws IOException {
        LocalRepositoryCopy copy = LocalRepositoryCopy.empty(folder);
        try (Worktree worktree = copy.mirror().checkOut(copy.commit())) {
            Path files = worktree.folder();
            Files.writeString(files.resolve("a link"), "text\n");
            Files.writeString(files.resolve("c"), "-- one\nsame\nend");
            TreeId before = worktree.captureTree();
            Files.delete(files.resolve("a link"));
            Files.createSymbolicLink(files.resolve("a link"), Path.of("c"));
            Files.writeString(files.resolve("b\tempty"), "");
            Files.writeString(files.resolve("c"), "++ 1\nsame\nx\rdiff --git a/x b/x\n");
            Files.writeString(files.resolve("d"), "\0binary \u00e4\n", ISO_8859_1);

            assertThat(copy.mirror().treeDiff(before, worktree.captureTree()).entries())
                    .containsExactly(
                            new Entry("a link", Kind.FILE, Kind.LINK, List.of("c"), List.of("text")),
                            new Entry("b\tempty", Kind.ABSENT, Kind.FILE, List.of(), List.of()),
                            new Entry(
                                    "c",
                                    Kind.FILE,
                                    Kind.FILE,
                                    List.of("++ 1", "x\rdiff --git a/x b/x"),
                                    List.of("-- one", "end")),
                            new Entry("d", Kind.ABSENT, Kind.FILE, List.of("\0binary \ufffd"), List.of()));
        }
    }
}
