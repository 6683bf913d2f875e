package io.reviewloop.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** Tests that an answer from an earlier git process equals the one that a new process gives. */
class CachedReadsTest {

    @TempDir
    Path folder;

    private static void write(Worktree worktree, String path, String content) throws IOException {
        Path file = worktree.folder().resolve(path);
        Files.createDirectories(file.getParent());
        Files.writeString(file, content);
    }

    private GitMirror withoutCaches(GitMirror mirror) {
        return new GitMirror(mirror.git(), mirror.remote(), folder);
    }

    @ParameterizedTest
    @CsvSource({"text, 1, true", "bin\0ary, 1, true", "text, 20000, false"})
    void oneDiffGivesEveryFormat(String line, int lines, boolean small) throws IOException {
        LocalRepositoryCopy copy = LocalRepositoryCopy.empty(folder);
        GitMirror mirror = copy.mirror();
        try (Worktree worktree = mirror.checkOut(copy.commit())) {
            write(worktree, "link", "text\n");
            write(worktree, "-\t-\tedited", "-- one\nsame\nend");
            TreeId before = worktree.captureTree();
            Files.delete(worktree.folder().resolve("link"));
            Files.createSymbolicLink(worktree.folder().resolve("link"), Path.of("new"));
            write(worktree, "-\t-\tedited", "++ 1\nsame\nx\rdiff --git a/x b/x\n");
            write(worktree, ":empty", "");
            write(worktree, "new", (line + "\n").repeat(lines));
            TreeId after = worktree.captureTree();

            assertThat(mirror.smallDiff(before, after).isPresent()).isEqualTo(small);
            assertThat(mirror.treeDiff(before, after))
                    .usingRecursiveComparison()
                    .ignoringFields("bytes")
                    .isEqualTo(new GitTreeReader(mirror.git()).diff(before, after));
            assertThat(mirror.diff(before, after).bytes())
                    .isEqualTo(withoutCaches(mirror).diff(before, after).bytes());
            assertThat(mirror.stats(before, after))
                    .isEqualTo(withoutCaches(mirror).stats(before, after));
            assertThat(new TreeFilter(mirror, before, after).only(path -> true)).isEqualTo(after);
            assertThat(mirror.treeDiff(after, after).entries()).isEmpty();
        }
    }

    @Test
    void aListingAnswersForPathsAsGitDoes() throws IOException {
        LocalRepositoryCopy copy = LocalRepositoryCopy.empty(folder);
        GitMirror mirror = copy.mirror();
        CommitId commit;
        try (Worktree worktree = mirror.checkOut(copy.commit())) {
            write(worktree, "docs/a.md", "text\n");
            write(worktree, "docs.md", "more text\n");
            Files.createSymbolicLink(worktree.folder().resolve("manual"), Path.of("docs"));
            Files.createSymbolicLink(worktree.folder().resolve("AGENTS.md"), Path.of("docs/a.md"));
            commit = new Committer(owner -> new Committer.Author("Bot", "bot@example.com"), false, null)
                    .commit(mirror, copy.commit(), worktree.captureTree(), "Add files\n");
        }
        mirror.list(commit);
        GitMirror uncached = withoutCaches(mirror);

        for (String path : List.of("docs/a.md", "docs", "docs/", "doc", "manual/a.md", "AGENTS.md", "docs.md/x")) {
            assertThat(mirror.sizeOf(commit, path)).as(path).isEqualTo(uncached.sizeOf(commit, path));
            assertThat(mirror.filesAt(commit, List.of(path)))
                    .as(path)
                    .isEqualTo(uncached.filesAt(commit, List.of(path)));
        }
        assertThat(mirror.sizeOf(commit, "manual/a.md")).contains(5L);
        assertThat(mirror.filesAt(commit, List.of())).hasSize(4).isEqualTo(uncached.filesAt(commit, List.of()));
    }
}
