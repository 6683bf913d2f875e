package io.reviewloop.workspace.git;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Sandbox;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Clock;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class ScratchBranchTest {
    @Test
    void aBranchThatWasNotMadeFromTheScratchBranchIsNeitherReadNorRemoved(@TempDir Path folder) throws IOException {
        try (var github = Sandbox.start(folder.resolve("github"), Clock.systemUTC(), Sandbox.Schema.CURRENT)) {
            FakeRepository repository = github.createRepository("harbour/ferry", Map.of("a.txt", "a\n"));
            GitMirror mirror = new GitMirrorManager(
                            folder, URI.create(github.url()), (upstream, owner) -> Sandbox.TOKEN)
                    .of(new PullRequestRef("harbour", "ferry", 1));
            CommitId head = mirror.remote().fetch("main");
            var committer = new Committer(owner -> new Committer.Author("Bot", "bot@example.com"), false, null);
            var scratch = new ScratchBranch(
                    mirror, "scratch", committer.commit(mirror, head, new TreeId(head + "^{tree}"), "Start\n"));
            repository.openPullRequest("A person's", Map.of("b.txt", "b\n"));
            scratch.push();

            assertThat(scratch.tipOf("feature/1")).isEmpty();
            Stream.of("feature/1", "missing", "scratch").forEach(scratch::remove);

            CommitId tip = mirror.remote().fetch("feature/1");
            assertThatThrownBy(() -> mirror.remote().push(new CommitId(""), tip, "feature/1"))
                    .hasMessageContaining("no commit");
            assertThatThrownBy(() -> mirror.remote().forcePush(new CommitId(""), "feature/1"))
                    .hasMessageContaining("no commit");

            assertThat(github.codingAgent(repository).branches()).containsExactly("feature/1", "main");
        }
    }
}
