package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.model.LoopState;
import io.reviewloop.model.LoopView;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.Faults;
import io.reviewloop.sandbox.Script;
import io.reviewloop.sandbox.ServiceClient;
import io.reviewloop.testing.LoopHandle;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class DecisionsTest extends Scenario {
    private FakePullRequest withAnEscalation() {
        var pr = pullRequest();
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Redesign this.")));
        pr.worker().judges("Redesign", "escalate.design", "That is the author's call.");
        return pr;
    }

    private ServiceClient.Answer decide(LoopHandle loop, String words, String action, String rationale) {
        return rig.api()
                .post(
                        "/api/v1/findings/" + loop.finding(words).id() + "/decision",
                        Map.of("action", action, "rationale", rationale));
    }

    @Test
    void aFixWakesAnEndedLoopReachesTheFixerAndIsReviewed() {
        var pr = withAnEscalation();
        var loop = register(pr);
        loop.converges();

        assertThat(decide(loop, "Redesign", "FIX", "Use a queue.").status()).isEqualTo(200);

        LoopView converged = loop.converges();
        assertThat(converged.needsYou()).isZero();
        assertThat(converged.proof().reviewCommitOid())
                .isEqualTo(pr.commits().get(1).oid());
        assertThat(pr.worker()
                        .tasks("fix")
                        .get(0)
                        .input()
                        .at("/findings/0/instruction")
                        .asString())
                .isEqualTo("Use a queue.");
        assertThat(pr.thread("Redesign").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("Fixed in " + pr.head(), "A person asked for this: \"Use a queue.\"");
        assertThat(pr.thread("Redesign").isResolved()).isTrue();
    }

    @Test
    void aDeclineIsPostedOnceEvenIfItsAnswerIsLost() {
        var pr = withAnEscalation();
        var loop = register(pr);
        loop.converges();
        github.faults().once("addPullRequestReviewThreadReply", Faults.Fault.BAD_GATEWAY_AFTER_EFFECT);

        assertThat(decide(loop, "Redesign", "DECLINE", " ").status()).isEqualTo(400);
        decide(loop, "Redesign", "DECLINE", "Out of scope, @team.");

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(pr.thread("Redesign").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("Out of scope", "A person made this decision")
                .doesNotContain("@team");
        assertThat(pr.thread("Redesign").isResolved()).isTrue();
        assertThat(pr.copilot().requests()).isEqualTo(1);
        assertThat(decide(loop, "Redesign", "FIX", "").status()).isEqualTo(409);
    }

    @Test
    void aPersonsThreadCanBeDecidedButIsStillNotResolved() {
        var pr = pullRequest();
        FakeThread thread = pr.review(teammate(), "", on("a.txt", 1, "Please count from zero."))
                .get(0);
        var loop = register(pr);
        loop.converges();

        decide(loop, "Please", "FIX", "");

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(thread.ourReplies()).hasSize(2);
        assertThat(thread.isResolved()).isFalse();

        thread.reply(teammate(), "That is not what I meant.");
        assertThat(register(pr).converges().needsYou()).isEqualTo(1);
    }

    @Test
    void aDecisionThatFollowsADiscussionOnGitHubStands() {
        var pr = withAnEscalation();
        var loop = register(pr);
        loop.converges();
        pr.thread("Redesign").reply(teammate(), "Yes, use a queue.");

        decide(loop, "Redesign", "FIX", "");

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(pr.commits()).hasSize(2);
    }

    @Test
    void aThreadThatWasResolvedMeanwhileIsRefusedAndLeavesNeedsYou() {
        var pr = withAnEscalation();
        var loop = register(pr);
        loop.converges();
        pr.thread("Redesign").setResolved(true);

        assertThat(decide(loop, "Redesign", "FIX", "").detail()).contains("resolved on GitHub");
        assertThat(loop.now().needsYou()).isZero();
    }

    @Test
    void aFixThatIsBeingPushedCannotBeDecidedEvenAfterAPause() {
        var hold = new Hold();
        var pr = pullRequest();
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Off by one.")));
        github.faults().before(Faults.PUSH, hold::here);
        var loop = register(pr);
        hold.awaitReached();
        loop.act("pause");

        assertThat(decide(loop, "Off by one", "DECLINE", "No.").detail()).contains("being pushed");
        hold.release();

        loop.resume().converges();
        assertThat(theReply(pr, "Off by one")).contains("Fixed in " + pr.head());
    }

    @Test
    void aPersonsHandOffHoldsBeforeAnyMoreWork() {
        var pr = pullRequest();
        IntStream.range(0, 10).forEach(round -> pr.copilot().submit(Script.clean()));
        pr.push(Map.of("d.txt", "new\n"));
        pr.copilot().will(Script.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        loop.reaches(LoopState.AWAITING_APPROVAL);

        rig.api().post(loop.path() + "/recap", Map.of("verdict", "HAND_OFF"));

        assertThat(loop.handsOff()).contains("a person gave the verdict");
        assertThat(register(pr).handsOff()).as("in AUTO too").contains("a person gave the verdict");
        assertThat(pr.commits()).hasSize(2);
    }

    @Test
    void aFixerCannotTurnDownWhatAPersonAskedFor() {
        var pr = withAnEscalation();
        pr.worker().reports("Redesign", "DECLINED", "It is fine as it is.", task -> {});
        var loop = register(pr);
        loop.converges();

        decide(loop, "Redesign", "FIX", "Use a queue.");

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(pr.thread("Redesign").isResolved()).isFalse();
    }

    @Test
    void aDecisionDoesNotLiftTheGateAndAVerdictDoes() {
        var pr = pullRequest();
        IntStream.range(0, 9).forEach(round -> pr.copilot().submit(Script.clean()));
        pr.copilot().submit(Script.findings(on("a.txt", 1, "Redesign this.")));
        pr.worker().judges("Redesign", "escalate.design", "That is the author's call.");
        pr.worker().recaps("HAND_OFF", "Enough.");
        pr.copilot().will(new Script.Silence(true));
        var loop = register(pr);
        loop.handsOff();

        decide(loop, "Redesign", "FIX", "");
        assertThat(loop.handsOff()).contains("recap at round 10");
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.copilot().requests()).isZero();

        assertThat(rig.api()
                        .post(loop.path() + "/recap", Map.of("verdict", "CONTINUE"))
                        .status())
                .isEqualTo(200);
        loop.awaitsReview(10);

        assertThat(rig.api()
                        .post(loop.path() + "/recap", Map.of("verdict", "REVERT_AND_SHIP", "revertRounds", List.of(3)))
                        .detail())
                .contains("[10]");
        rig.api().post(loop.path() + "/recap", Map.of("verdict", "HAND_OFF"));
        assertThat(loop.handsOff()).contains("a person gave the verdict");
    }
}
