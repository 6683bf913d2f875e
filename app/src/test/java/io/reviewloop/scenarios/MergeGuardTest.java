package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/**
 * Tests that ReviewLoop neither causes a merge nor dismisses an approving review unless a person has approved that
 * step.
 */
class MergeGuardTest extends ScenarioTestBase {
    @Test
    void withAutoMergeOnNothingIsPushedOrResolvedBeforeApproval() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one."), on("b.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.merging().enableAutoMerge();
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.AWAITING_APPROVAL).reason()).contains("Auto-merge is on");
        assertThat(statusComment(pr)).contains("Auto-merge is on", "reviewloop approve");
        assertThat(pr.mutations()).containsExactly("addComment");
        assertThat(pr.commits()).hasSize(1);

        loop.approve().reaches(LoopState.CLOSED);
        assertThat(pr.state()).as("which is what the wait was for").isEqualTo("MERGED");
    }

    @Test
    void aTeammatesApprovalHoldsThePushThatWouldDismissIt() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        pr.worker().fixes("Off by one", "Counted from zero.", task -> {
            task.replace("a.txt", "line 1\n", "line 0\n");
            pr.merging().approve(teammate());
        });
        var loop = register(singleIteration(pr));

        assertThat(loop.reaches(LoopState.AWAITING_APPROVAL).reason()).contains("approved by teammate");
        assertThat(pr.merging().isApproved()).isTrue();

        loop.approve().converges();
        assertThat(pr.merging().isApproved()).isFalse();
    }

    @Test
    void autoMergeSwitchedOnBetweenAReplyAndItsResolveHoldsTheResolveUntilItIsOff() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        github.faults().before("addPullRequestReviewThreadReply", pr.merging()::enableAutoMerge);
        var loop = register(singleIteration(pr));

        assertThat(loop.reaches(LoopState.AWAITING_APPROVAL).reason()).contains("1 thread to resolve");
        assertThat(rig.runUntilItWaits(loop).state()).isEqualTo(LoopState.AWAITING_APPROVAL);
        assertThat(pr.thread("Rename").isResolved()).isFalse();

        pr.merging().disableAutoMerge();
        triggerFullPass();
        loop.converges();
        assertThat(pr.thread("Rename").ourReplies()).hasSize(1);
    }

    @Test
    void inALargePullRequestEachBatchSeesNewCommentsAndApprovals() {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(IntStream.range(0, 101)
                        .mapToObj(number -> on("a.txt", 1, "Rename number%d.".formatted(number)))
                        .toArray(InlineComment[]::new)));
        List<FakeThread> open = pr.threads().subList(0, 12);
        pr.threads().stream().skip(12).forEach(thread -> thread.setResolved(true));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        github.faults()
                .before("addPullRequestReviewThreadReply", () -> open.get(11).reply(FakeAccount.TOKEN_OWNER, "Mine."));
        github.faults().before("resolveReviewThread", () -> pr.merging().approve(teammate()));

        assertThat(register(pr).reaches(LoopState.AWAITING_APPROVAL).reason()).contains("approved by teammate");

        assertThat(open.get(11).ourReplies()).noneMatch(reply -> reply.contains("The name is clear"));
        assertThat(open).filteredOn(FakeThread::isResolved).hasSize(10);
    }

    @Test
    void anOpenRequestForChangesNeedsAPersonUntilItsReviewerApproves() {
        var pr = pullRequest();
        pr.merging().requestChanges(teammate(), "Not before the fares are right.");
        var loop = register(pr);

        assertThat(loop.converges().reason()).startsWith("1 needs you");
        assertThat(statusComment(pr)).contains("teammate requested changes");
        assertThat(rig.api()
                        .post(
                                "/api/v1/findings/%d/decision"
                                        .formatted(loop.finding("fares").id()),
                                Map.of("action", "FIX"))
                        .detail())
                .contains("Only its reviewer");

        pr.merging().approve(teammate());
        assertThat(loop.untilEvenIfEnded(view -> view.needsYou() == 0).reason()).startsWith("Copilot reviewed");
    }

    @Test
    void aMergeQueueHoldsARoundTooUnlessTheRepositoryOptsOut() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.merging().enqueue();
        var loop = register(singleIteration(pr));
        assertThat(loop.reaches(LoopState.AWAITING_APPROVAL).reason()).contains("merge queue");

        pr.repository().pushToMain(Map.of(".github/reviewloop.yml", "merge-guard: off\n"));

        loop.act("pause").resume().converges();
    }

    @Test
    void aReviewThatCouldTriggerAutoMergeIsRequestedOnlyAfterApproval() throws Exception {
        var pr = pullRequest();
        pr.merging().requireApproval();
        pr.merging().enableAutoMerge();
        pr.copilot().will(new CopilotScript.Silence(true));
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.AWAITING_APPROVAL).reason()).contains("a reviewer's own approval");
        assertThat(dashboardClient().signedIn().open("/loops/" + loop.id()).body())
                .contains("/approve");
        assertThat(pr.copilot().requests()).isZero();

        loop.approve().awaitsReview(0);
        pr.merging().approve(FakeAccount.COPILOT);

        assertThat(loop.reaches(LoopState.CLOSED).reason()).contains("merged");
    }
}
