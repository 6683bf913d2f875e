package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.scenarios.Registrations.singleIteration;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.access.Requester;
import io.reviewloop.guard.audit.AuditRecordEntry;
import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.service.AuditRecordService;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.ServiceRestClient;
import io.reviewloop.testing.LoopHandle;
import io.reviewloop.testing.TestMcpClient;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class ManualDecisionsTest extends ScenarioTestBase {
    private FakePullRequest withAnEscalation() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Redesign this.")));
        pr.worker().judges("Redesign", "escalate.design", "That is the author's call.");
        return pr;
    }

    private ServiceRestClient.Response decide(LoopHandle loop, String words, String action, String rationale) {
        return rig.api()
                .post(
                        "/api/v1/findings/" + loop.finding(words).id() + "/decision",
                        Map.of("action", action, "rationale", rationale));
    }

    @Test
    void aFixDecisionRestartsAnEndedLoopAndTheFixIsPushedAndReviewed() {
        var pr = withAnEscalation();
        var loop = register(pr);
        loop.converges();

        assertThat(decide(loop, "Redesign", "FIX", "Use a queue.").status()).isEqualTo(200);

        LoopView converged = loop.converges();
        assertThat(converged.needsYou()).isZero();
        assertThat(converged.proof().reviewCommitOid())
                .isEqualTo(new CommitId(pr.commits().get(1).oid()));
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
    void aDeclineIsPostedOnceEvenIfGitHubsResponseIsLostAndAResolvedThreadCannotBeDecided() {
        var pr = withAnEscalation();
        pr.copilot().submit(CopilotScript.findings(on("b.txt", 1, "Use a cache.")));
        pr.worker().judges("cache", "escalate.design", "That is the author's call.");
        var loop = register(pr);
        assertThat(loop.converges().needsYou()).isEqualTo(2);
        pr.thread("cache").setResolved(true);

        assertThat(decide(loop, "cache", "FIX", "").detail()).contains("resolved on GitHub");
        assertThat(loop.current().needsYou()).isOne();

        github.faults().once("addPullRequestReviewThreadReply", FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);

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
    void anAgentsDecisionsAreNotAttributedToAPerson() {
        var pr = withAnEscalation();
        IntStream.range(0, 9).forEach(round -> pr.copilot().submit(CopilotScript.clean()));
        var loop = register(pr);
        loop.converges();
        var mcp = new TestMcpClient(rig::api);

        mcp.call(
                "decide_finding",
                Map.of("findingId", loop.finding("Redesign").id(), "action", "DECLINE", "rationale", "Out of scope."));

        assertThat(loop.converges().needsYou()).isZero();
        assertThat(pr.thread("Redesign").ourReplies())
                .last()
                .asString()
                .contains("Out of scope", "An agent made this decision", "rule=rail.agent")
                .doesNotContain("A person");
        String labels =
                "/api/v1/labelled-comments?repository=" + pr.repository().name();
        assertThat(rig.api().get(labels).json().at("/items/0/labelledBy").asString())
                .isEqualTo("agent");
        assertThat(rig.api().get(labels + "&peopleOnly=true").json().path("items"))
                .isEmpty();

        pr.push(Map.of("d.txt", "new\n"));
        pr.copilot().will(new CopilotScript.Silence(true));
        mcp.call("register_pull_request", Map.of("pullRequest", pr.url()));
        loop.awaitsReview(10);
        assertThat(mcp.call("pause_loop", Map.of("loopId", loop.id()))
                        .at("/loop/reason")
                        .asString())
                .startsWith("Paused by an agent.");
        mcp.call("give_verdict", Map.of("loopId", loop.id(), "verdict", "HAND_OFF"));
        mcp.call("resume_loop", Map.of("loopId", loop.id()));

        assertThat(loop.handsOff()).contains("an agent gave the verdict");
        assertThat(rig.api().get(loop.path() + "/recaps").text()).contains("\"byPerson\":false", "\"byAgent\":true");
        assertThat(rig.bean(AuditRecordService.class).actions(Requester.OPERATOR, loop.id(), 5))
                .extracting(AuditRecordEntry::kind, AuditRecordEntry::actor)
                .hasSize(5)
                .containsOnly(tuple("AGENT", "an agent over MCP, for a holder of the API token"));
    }

    @Test
    void nothingIsWrittenWhileAnotherNodeMayStillSendItsWrite() {
        var pr = withAnEscalation();
        var loop = register(singleIteration(pr));
        loop.converges();
        assertThat(rig.count(
                        "intent WHERE in_flight_until > recorded_at + interval '30s' AND kind = 'REPLY' AND loop_id = "
                                + loop.id()))
                .isOne();
        // Inserts the intent that a frozen node would leave behind. Its back-off has long expired.
        rig.sql(
                "INSERT INTO intent (loop_id, kind, subject, recorded_at, in_flight_until) VALUES (%d, 'REPLY', '', '2000-01-01', '%s')"
                        .formatted(loop.id(), rig.clock.instant().plusSeconds(51)));

        decide(loop, "Redesign", "DECLINE", "Out of scope.");

        loop.until(view -> view.reason().contains("did not confirm the last write"));
        assertThat(pr.thread("Redesign").ourReplies()).hasSize(1);
        rig.clock.advance(Duration.ofSeconds(51));
        loop.converges();
        assertThat(pr.thread("Redesign").ourReplies()).hasSize(2);
    }

    @Test
    void aFixDecisionHoldsInThreadsThatPeopleWroteInAndTheFixerCannotDeclineIt() {
        var pr = withAnEscalation();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 10, "Use a cache.")));
        pr.worker().judges("cache", "escalate.design", "That is the author's call.");
        pr.worker().reports("cache", "DECLINED", "It is fine as it is.", task -> {});
        FakeThread persons = pr.review(teammate(), "", on("a.txt", 20, "Please count from zero."))
                .get(0);
        pr.copilot().will(new CopilotScript.Silence(true));
        var loop = register(pr);
        loop.awaitsReview(2);
        loop.act("pause");
        pr.thread("Redesign").reply(teammate(), "Yes, use a queue.");

        List.of("Redesign", "cache", "Please").forEach(words -> decide(loop, words, "FIX", ""));
        pr.copilot().submit(CopilotScript.clean());

        assertThat(loop.resume().converges().proof().escalated())
                .containsExactly(loop.finding("cache").id());
        assertThat(pr.thread("cache").isResolved()).isFalse();
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.file("a.txt")).contains("line 1 (fixed)", "line 20 (fixed)");
        assertThat(persons.ourReplies()).hasSize(2);
        assertThat(persons.isResolved()).isFalse();

        persons.reply(teammate(), "That is not what I meant.");
        assertThat(register(pr).converges().needsYou()).isEqualTo(2);
    }

    @Test
    void aDecisionOnAPausedLoopIsNotUndoneByAPassThatReadTheThreadEarlier() {
        var pausePoint = new PausePoint();
        var pr = withAnEscalation();
        pr.copilot().will(new CopilotScript.Silence(true));
        var loop = register(pr);
        loop.awaitsReview(1);
        // The pass that shows the pause in the status comment fetches the new base after it has taken its snapshot.
        github.faults().before(FaultInjector.FETCH, pausePoint::pauseHere);
        pr.repository().pushToMain(Map.of("other.txt", "other\n"));
        loop.act("pause");
        pausePoint.awaitReached();
        pr.thread("Redesign").reply(teammate(), "Yes, use a queue.");

        assertThat(decide(loop, "Redesign", "FIX", "").status()).isEqualTo(200);
        pausePoint.release();
        LoopHandle.awaitWithTimeout().until(() -> rig.count("loop WHERE last_edit_owed AND id = " + loop.id()) == 0);

        pr.copilot().submit(CopilotScript.clean());
        assertThat(loop.resume().converges().proof().escalated()).isEmpty();
        assertThat(pr.file("a.txt")).contains("line 1 (fixed)");
    }

    @Test
    void aFixThatIsBeingPushedCannotBeDecidedEvenAfterAPause() {
        var pausePoint = new PausePoint();
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        github.faults().before(FaultInjector.PUSH, pausePoint::pauseHere);
        var loop = register(singleIteration(pr));
        pausePoint.awaitReached();
        loop.act("pause");

        assertThat(decide(loop, "Off by one", "DECLINE", "No.").detail()).contains("being pushed");
        pausePoint.release();

        loop.resume().converges();
        assertThat(onlyReplyTo(pr, "Off by one")).contains("Fixed in " + pr.head());
    }

    @Test
    void aPersonsHandOffVerdictAppliesBeforeAnyMoreWork() {
        var pr = pullRequest();
        IntStream.range(0, 10).forEach(round -> pr.copilot().submit(CopilotScript.clean()));
        pr.push(Map.of("d.txt", "new\n"));
        pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(Map.of("pullRequest", pr.url(), "mode", "APPROVE"));
        loop.reaches(LoopState.AWAITING_APPROVAL);

        rig.api().post(loop.path() + "/recap", Map.of("verdict", "HAND_OFF"));

        assertThat(loop.handsOff()).contains("a person gave the verdict");
        assertThat(register(pr).handsOff()).as("in AUTO too").contains("a person gave the verdict");
        assertThat(pr.commits()).hasSize(2);
    }

    @Test
    void aRecapHandOffIsEndedByAVerdictButNotByAFindingDecision() {
        var pr = pullRequest();
        IntStream.range(0, 9).forEach(round -> pr.copilot().submit(CopilotScript.clean()));
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Redesign this.")));
        pr.worker().judges("Redesign", "escalate.design", "That is the author's call.");
        pr.worker().recaps("HAND_OFF", "Enough.");
        pr.copilot().will(new CopilotScript.Silence(true));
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
