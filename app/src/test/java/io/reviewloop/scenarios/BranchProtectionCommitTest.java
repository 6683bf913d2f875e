package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.github.PullRequestRef;
import io.reviewloop.github.client.GitHubClientRegistry;
import io.reviewloop.loop.commit.CommitConfiguration;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.platform.ids.TreeId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.startup.SettingsTest;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestSigningKeys;
import io.reviewloop.workspace.git.Committer;
import io.reviewloop.workspace.git.GitMirror;
import io.reviewloop.workspace.git.GitMirrorManager;
import io.reviewloop.workspace.git.GitRemote;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.util.Map;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.core.env.StandardEnvironment;

class BranchProtectionCommitTest extends ScenarioTestBase {
    private static final String BRANCH = "feature/1";

    private Path key;
    private FakeRepository repository;

    @BeforeEach
    void protectARepository(@TempDir Path folder) throws IOException {
        key = TestSigningKeys.generateSshKey(folder, "");
        repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.pushRules().demandConventionalSignedCommits(TestSigningKeys.readPublicKey(key));
    }

    @Test
    void afterARejectedPushTheCommitIsCreatedAgainFromTheSameFix() {
        var pr = repository.openPullRequest("Add the timetable", Map.of("timetable.md", "line 1\n"));
        pr.copilot().submit(CopilotScript.findings(on("timetable.md", 1, "Off by one.")));
        LoopHandle loop = register(singleIteration(pr));
        assertThat(loop.handsOff()).contains("Subjects must be conventional.");

        repository.addHistory("feat: add fares", "fix: round up", "docs: list ports", "chore: tidy");
        repository.pushRules().removeBranchRule();
        loop.resume().converges();

        assertThat(pr.commits().get(1).message())
                .startsWith("docs: mended the line\n")
                .contains("\nReviewLoop-Round: 1\nReviewLoop-Change: ");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }

    @Test
    void theCommitSettingsCanSatisfyARuleThatDemandsASignOffAndASignature() throws IOException {
        var pr = repository.openPullRequest("Add the timetable", Map.of("timetable.md", "line 1\n"));

        assertThat(push(pr).toString()).contains("Commits must be signed off.");
        assertThat(push(
                        pr,
                        "reviewloop.commit.author.name=Ferry Bot",
                        "reviewloop.commit.author.email=bot@example.com",
                        "reviewloop.commit.sign-off=true",
                        "reviewloop.commit.signing.ssh-key=" + key))
                .isEqualTo(new GitRemote.PushResult.Accepted());

        FakePullRequest.Commit commit = pr.commits().get(1);
        assertThat(commit.author()).isEqualTo("Ferry Bot");
        assertThat(commit.message()).endsWith("\nReviewLoop-Round: 1\nSigned-off-by: Ferry Bot <bot@example.com>\n");
    }

    /** Pushes an empty commit with the committer that the service creates from these settings. */
    private GitRemote.PushResult push(FakePullRequest pr, String... settings) throws IOException {
        Committer committer = new CommitConfiguration()
                .committer(
                        SettingsTest.read(settings).commit(),
                        rig.bean(GitHubClientRegistry.class),
                        new StandardEnvironment());
        GitMirror mirror =
                rig.bean(GitMirrorManager.class).of(PullRequestRef.parse(pr.url(), URI.create(github.url())));
        CommitId head = mirror.remote().fetch(BRANCH);
        CommitId commit =
                committer.commit(mirror, head, new TreeId(head + "^{tree}"), "docs: mend it\n\nReviewLoop-Round: 1\n");
        return mirror.remote().push(commit, head, BRANCH);
    }
}
