package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.testing.SampleData;
import java.time.Duration;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** Tests changes that people make to a branch while its loop runs. */
class BranchChangesTest extends ScenarioTestBase {
    private static final String LINES = SampleData.numberedLines(40);

    @Test
    void aThreadIsReopenedOnlyIfItsOwnFixIsRevertedOrDroppedByAForcePush() {
        var pr = pullRequest();
        String original = pr.head();
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("a.txt", 1, "Off by one."), on("a.txt", 20, "A race."), on("b.txt", 2, "A leak.")));
        var loop = registerWithFollow(pr);
        loop.converges();

        String reverted = pr.file("a.txt").replace("line 20 (fixed)", "line 20");
        pr.push(Map.of("a.txt", reverted.replace("line 1 (fixed)", "line 1 (fixed better)")));
        assertThat(loop.convergesAgainAt(3).needsYou()).isEqualTo(1);
        assertThat(loop.finding("race").rule()).isEqualTo("rail.fix-reverted");
        assertThat(pr.threads()).extracting(FakeThread::isResolved).containsExactly(true, false, true);

        pr.rewrite(original, "Squashed", Map.of("a.txt", "moved down\n" + reverted, "b.txt", pr.file("b.txt")));
        assertThat(loop.convergesAgainAt(4).needsYou()).isEqualTo(1);
        assertThat(pr.mutations()).containsOnlyOnce("unresolveReviewThread");

        pr.forcePushTo(original);
        assertThat(loop.convergesAgainAt(5).needsYou()).isEqualTo(3);
        assertThat(pr.threads()).noneMatch(FakeThread::isResolved);
        assertThat(pr.thread("leak").ourReplies()).hasSize(2).last().asString().contains("a force-push has dropped it");
        assertThat(pr.head()).as("never made again unasked").isEqualTo(original);
    }

    @Test
    void aFixThatIsKnownOnlyFromItsMarkerIsStillCheckedForReverts() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "A leak.")));
        register(singleIteration(pr)).converges();
        rig.clearDatabase();
        pr.push(Map.of("b.txt", SampleData.numberedLines(40)));

        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(loop.finding("leak").rule()).isEqualTo("rail.fix-reverted");
        assertThat(pr.thread("leak").isResolved()).isFalse();
        assertThat(pr.thread("Off by one").isResolved()).isTrue();
    }

    @Test
    void aConflictBlocksUntilTheAuthorHasMergedTheBase() {
        var pr = pullRequest();
        pr.repository().pushToMain(Map.of("a.txt", "another timetable\n"));
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("conflicts with main");
        assertThat(statusComment(pr)).contains("Resolve the conflict");
        assertThat(pr.copilot().requests()).isZero();

        pr.repository().pushToMain(Map.of("README.md", "# Ferries\n"));
        pr.copilot().submit(CopilotScript.findings(on("b.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        loop.until(view -> view.round() == 1);
        assertThat(loop.current().state())
                .as("though GitHub is undecided after each push to the base")
                .isEqualTo(LoopState.BLOCKED);
        assertThat(pr.worker().tasks("triage")).isEmpty();

        pr.mergeBase(Map.of("a.txt", LINES));

        assertThat(loop.converges().proof().headOid()).isEqualTo(new CommitId(pr.head()));
        assertThat(notificationsUpTo(loop, "loop.converged"))
                .startsWith("loop.blocked")
                .endsWith("loop.converged");
    }

    @Test
    void aDraftRunsWithAWarningAndOneThatBecomesADraftPausesUntilItIsReady() {
        var pr = pullRequest();
        pr.setDraft(true);
        pr.copilot().will(new CopilotScript.Silence(true));
        var loop = register(pr);
        assertThat(loop.awaitsReview(0).warnings()).anyMatch(warning -> warning.contains("is a draft"));

        pr.setDraft(false);
        loop.until(view -> view.warnings().stream().noneMatch(warning -> warning.contains("is a draft")));
        pr.setDraft(true);
        assertThat(loop.reaches(LoopState.PAUSED).reason()).contains("Mark it ready");
        assertThat(statusComment(pr)).contains("turned into a draft");

        pr.copilot().submit(CopilotScript.clean());
        pr.setDraft(false);
        loop.converges();
    }

    @Test
    void aReviewFromBeforeRegistrationIsNoProofOnceTheDiffHasChanged() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.clean());
        pr.rewrite(pr.baseTip(), "Start again", Map.of("a.txt", "unreviewed\n"));
        rig.clock.advance(Duration.ofSeconds(1));

        assertThat(register(pr).converges().round()).isEqualTo(2);
        assertThat(pr.copilot().requests()).isEqualTo(1);
    }

    @Test
    void aReviewAgainstTheOldBaseIsNoProof() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);

        pr.changeBase("release");
        pr.copilot().submit(CopilotScript.clean());

        assertThat(loop.converges().round()).isEqualTo(2);
    }

    @Test
    void aLoopSurvivesARepositoryRenameAndResumesWhenItsPullRequestIsReopened() {
        var pr = pullRequest();
        var loop = registerAndAwaitReviewRequest(pr);

        pr.close();
        assertThat(loop.reaches(LoopState.CLOSED).reason()).contains("If it is reopened");
        String name = pr.repository().name() + "-renamed";
        pr.repository().rename(name);
        pr.reopen();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));

        assertThat(loop.convergesAgainAt(2).repository()).isEqualTo(name);
        assertThat(pr.file("a.txt")).startsWith("line 1 (fixed)");
        assertThat(register(pr).id()).isEqualTo(loop.id());
    }
}
