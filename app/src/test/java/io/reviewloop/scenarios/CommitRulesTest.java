package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeRepository;
import io.reviewloop.sandbox.Script;
import io.reviewloop.testing.Keys;
import io.reviewloop.testing.LoopHandle;
import java.io.IOException;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class CommitRulesTest extends Scenario {
    @Test
    void aPushThatARuleRefusedGoesThroughOnceTheSettingsMeetIt(@TempDir Path folder) throws IOException {
        Path key = Keys.ssh(folder, "");
        FakeRepository repository = repository(Map.of("README.md", "# Ferry\n"));
        repository.addHistory("feat: add fares", "fix: round up", "docs: list ports", "chore: tidy");
        repository.pushRules().demandConventionalSignedCommits(Keys.publicHalf(key));
        var pr = repository.openPullRequest("feat: add the timetable", Map.of("timetable.md", "line 1\n"));
        pr.copilot().submit(Script.findings(on("timetable.md", 1, "Off by one.")));
        LoopHandle loop = register(pr);
        assertThat(loop.handsOff()).contains("Commits must be signed off.");

        rig.use(List.of(
                "reviewloop.commit.author.name=Ferry Bot",
                "reviewloop.commit.author.email=bot@example.com",
                "reviewloop.commit.sign-off=true",
                "reviewloop.commit.signing.ssh-key=" + key));
        loop.resume().converges();

        FakePullRequest.Commit ours = pr.commits().get(1);
        assertThat(ours.author()).isEqualTo("Ferry Bot");
        assertThat(ours.message())
                .startsWith("docs: mended the line\n")
                .contains("\nReviewLoop-Round: 1\nReviewLoop-Change: ")
                .endsWith("\nSigned-off-by: Ferry Bot <bot@example.com>\n");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
    }
}
