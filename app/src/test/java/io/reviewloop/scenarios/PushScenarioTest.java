package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FaultInjector;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class PushScenarioTest extends ScenarioTestBase {
    private FakePullRequest withAFinding(FakePullRequest pr) {
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        return pr;
    }

    @Test
    void theAuthorsPushesDuringAFixAndDuringOurPushSurviveAndThePatchIsVerifiedAgain() {
        var pr = withAFinding(pullRequestWithRules("verify: head -n 1 b.txt\n"));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> {
            task.replace("a.txt", "line 1\n", "line 0\n");
            pr.push(Map.of("c.txt", "during the fix\n"));
        });
        github.faults().before(FaultInjector.PUSH, () -> pr.push(Map.of("b.txt", "the author's\n")));

        register(singleIteration(pr)).converges();

        assertThat(pr.commits())
                .extracting(FakePullRequest.Commit::author)
                .containsExactly("Author", "Author", "Author", FakeAccount.TOKEN_OWNER.login());
        assertThat(pr.file("c.txt")).isEqualTo("during the fix\n");
        assertThat(pr.file("b.txt")).isEqualTo("the author's\n");
        assertThat(pr.file("a.txt")).startsWith("line 0\n");
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(rig.count(
                        "change WHERE commit_oid = '%s' AND verify_log LIKE '%%the author''s'".formatted(pr.head())))
                .isOne();
    }

    @Test
    void aPatchThatConflictsWithTheNewHeadIsMadeAgain() {
        var pr = withAFinding(pullRequest());
        github.faults().before(FaultInjector.PUSH, () -> pr.push(Map.of("a.txt", "rewritten\n")));

        register(singleIteration(pr)).converges();

        assertThat(pr.file("a.txt")).isEqualTo("rewritten (fixed)\n");
    }

    @Test
    void aCommitThatTheAuthorDroppedIsNotBroughtBack() {
        var pr = pullRequest();
        String before = pr.head();
        pr.push(Map.of("secret.txt", "pushed by mistake\n"));
        withAFinding(pr).worker().fixes("Off by one", "Counted from zero.", task -> {
            task.replace("a.txt", "line 1\n", "line 0\n");
            pr.forcePushTo(before);
        });

        register(singleIteration(pr)).converges();

        assertThat(pr.commits())
                .extracting(FakePullRequest.Commit::author)
                .containsExactly("Author", FakeAccount.TOKEN_OWNER.login());
    }

    @Test
    void aCleanReviewOfAStaleHeadThatGitHubStillShowsIsNoProof() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.clean());
        github.lagReads(Duration.ofHours(1));
        pr.push(Map.of("b.txt", "the author's\n"));
        var loop = register(pr);

        loop.until(view -> view.reason().contains("GitHub still shows"));
        assertThat(rig.runUntilItWaits(loop).state()).isEqualTo(LoopState.ACTIVE);
        rig.clock.advance(Duration.ofMinutes(3));
        loop.reaches(LoopState.BLOCKED);
        assertThat(rig.count("loop WHERE failures = 0 AND id = " + loop.id())).isOne();
        assertThat(pr.mutations()).isEmpty();
        github.lagReads(Duration.ZERO);

        assertThat(loop.converges().proof().reviewCommitOid())
                .isEqualTo(new CommitId(pr.commits().get(1).oid()));
    }

    @Test
    void aFixThatIsDroppedBeforeItsReplyIsEscalatedAndNotCited() {
        var pr = withAFinding(pullRequest());
        String before = pr.head();
        github.faults()
                .before(
                        FaultInjector.PUSH,
                        () -> github.faults().before("node", () -> {
                            pr.forcePushTo(before);
                            pr.push(Map.of("b.txt", "the author's\n"));
                        }));

        assertThat(register(singleIteration(pr)).converges().needsYou()).isEqualTo(1);
        assertThat(onlyReplyTo(pr, "Off by one"))
                .contains("a force-push has dropped it")
                .doesNotContain("Fixed in");
        assertThat(pr.thread("Off by one").isResolved()).isFalse();
    }

    @Test
    void aPushRejectedByABranchRuleHandsOffWithTheMessageAndThePatch(@TempDir Path folder) throws IOException {
        var pr = withAFinding(pullRequest());
        pr.repository().pushRules().rejectAll("Changes must be made through a pull request.");
        var loop = register(singleIteration(pr));

        assertThat(loop.handsOff())
                .contains(
                        "Changes must be made through a pull request.",
                        "Lift the rule and resume",
                        "reviewloop patch " + loop.id());
        assertThat(loop.current().cause()).isEqualTo("push_rejected");
        assertThat(statusComment(pr))
                .contains("Lift the rule and comment `/reviewloop resume`")
                .doesNotContain("/api/");
        terminalIn(folder).run("patch", loop.id()).exits(0);
        assertThat(folder.resolve("loop-%d.patch".formatted(loop.id())))
                .content()
                .contains("+line 1 (fixed)");
        assertThat(terminalIn(folder).run("patch", loop.id()).exits(1).err()).contains("a file of that name exists");
        assertThat(pr.thread("Off by one").ourReplies()).isEmpty();

        pr.repository().pushRules().removeBranchRule();
        loop.resume().converges();
        assertThat(pr.worker().tasks("fix")).hasSize(1);
        assertThat(rig.api().get(loop.path() + "/patch").status()).isEqualTo(404);
    }

    @Test
    void theDefaultBranchIsNeverPushedTo() {
        var pr = withAFinding(
                repository(Map.of("README.md", "# Ferry\n")).openReleasePullRequest(Map.of("a.txt", "line 1\n")));

        assertThat(register(pr).handsOff()).contains("default branch");
        assertThat(pr.commits()).hasSize(1);
    }
}
