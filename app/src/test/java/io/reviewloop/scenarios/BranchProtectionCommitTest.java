package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestSigningKeys;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class BranchProtectionCommitTest extends ScenarioTestBase {
    @Test
    void aPushRejectedByABranchRuleSucceedsOnceTheCommitSettingsSatisfyIt(@TempDir Path folder) throws IOException {
        Path key = TestSigningKeys.generateSshKey(folder, "");
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.addHistory("feat: add fares", "fix: round up", "docs: list ports", "chore: tidy");
        repository.pushRules().demandConventionalSignedCommits(TestSigningKeys.readPublicKey(key));
        var pr = repository.openPullRequest("feat: add the timetable", Map.of("timetable.md", "line 1\n"));
        pr.copilot().submit(CopilotScript.findings(on("timetable.md", 1, "Off by one.")));
        LoopHandle loop = register(pr);
        assertThat(loop.handsOff()).contains("Commits must be signed off.");

        rig.runWith(List.of(
                "reviewloop.commit.author.name=Ferry Bot",
                "reviewloop.commit.author.email=bot@example.com",
                "reviewloop.commit.sign-off=true",
                "reviewloop.commit.signing.ssh-key=" + key));
        loop.resume().converges();

        FakePullRequest.Commit fixCommit = pr.commits().get(1);
        assertThat(fixCommit.author()).isEqualTo("Ferry Bot");
        assertThat(fixCommit.message())
                .startsWith("docs: mended the line\n")
                .contains("\nReviewLoop-Round: 1\nReviewLoop-Change: ")
                .endsWith("\nSigned-off-by: Ferry Bot <bot@example.com>\n");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }
}
