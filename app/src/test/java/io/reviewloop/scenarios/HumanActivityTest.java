package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeAccount;
import io.reviewloop.sandbox.FakeIssueComment;
import io.reviewloop.sandbox.FakePullRequest;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.FaultInjector;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.testing.LoopHandle;
import java.time.Duration;
import java.util.Map;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests what people write and do on GitHub, while a loop runs and after it has ended. */
class HumanActivityTest extends ScenarioTestBase {

    private FakePullRequest withEscalations(String... comments) {
        var pr = pullRequest();
        pr.copilot()
                .submit(CopilotScript.findings(IntStream.range(0, comments.length)
                        .mapToObj(index -> on("a.txt", 10 * index + 1, comments[index]))
                        .toArray(InlineComment[]::new)));
        Stream.of(comments).forEach(comment -> pr.worker().judges(comment, "escalate.design", "A trade-off."));
        return pr;
    }

    @Test
    void aThreadThatAPersonReopensIsTriagedAgainAndNeverResolvedAgain() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "A race.")));
        pr.worker().judges("race", "decline.hypothetical", "Only one thread runs this.");
        var loop = registerWithFollow(pr);
        loop.converges();

        pr.worker().judges("race", "fix.defect", "The timer runs it too.");
        pr.thread("race").setResolved(false);
        triggerFullPass();
        rig.awaitRunningJobs();
        rig.clock.advance(READ_LAG);

        loop.convergesAgainAt(3);
        assertThat(pr.worker().tasks("triage").get(1).input().path("prompt").asString())
                .contains("A person reopened", "Only one thread runs this.");
        assertThat(pr.thread("race").ourReplies()).hasSize(2).last().asString().startsWith("Fixed in");
        assertThat(pr.thread("race").isResolved()).isFalse();
    }

    @Test
    void resolvingAnEscalatedThreadClearsNeedsYouAfterTheLoopHasEnded() {
        var pr = withEscalations("Split the class.", "Use a queue.");
        var loop = register(pr);
        assertThat(loop.converges().needsYou()).isEqualTo(2);

        pr.thread("queue").setResolved(true);
        triggerFullPass();

        assertThat(loop.untilEvenIfEnded(view -> view.needsYou() == 1))
                .extracting(LoopView::state, view -> view.reason().substring(0, 12))
                .containsExactly(LoopState.CONVERGED, "1 needs you.");
        assertThat(statusComment(pr)).contains("1 needs you");
        assertThat(pr.copilot().requests()).isEqualTo(1);

        github.atomically(() -> {
            pr.thread("queue").setResolved(false);
            pr.thread("queue").reply(teammate(), "/reviewloop decline Not now.");
            return pr;
        });
        LoopHandle.eventually(() -> assertThat(pr.thread("queue").ourReplies()).hasSize(2));
        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(pr.thread("queue").isResolved()).as("a person reopened it").isFalse();
    }

    @Test
    void aWritersSlashCommandIsCarriedOutOrRefusedOnceAndAStrangersIsIgnored() {
        var pr = withEscalations("Split the class.", "Use a queue.", "Drop the cache.");
        var loop = register(pr);
        loop.converges();

        pr.thread("cache").reply(FakeAccount.outsider("stranger"), "/reviewloop fix");
        pr.comment(FakeAccount.outsider("stranger"), "/reviewloop stop");
        pr.thread("queue").reply(teammate(), "/reviewloop decline\r\nOne worker is enough.");
        pr.thread("Split").reply(teammate(), " /ReviewLoop fix: keep the name");

        assertThat(loop.convergesAgainAt(3).needsYou()).isEqualTo(1);
        assertThat(pr.thread("queue").ourReplies())
                .hasSize(2)
                .last()
                .asString()
                .contains("One worker is enough.", "A person made this decision");
        assertThat(pr.thread("Split").ourReplies()).hasSize(2).last().asString().contains("Fixed in", "keep the name");
        assertThat(pr.threads()).extracting(FakeThread::isResolved).containsExactly(true, true, false);
        assertThat(pr.thread("cache").ourReplies()).hasSize(1);
        assertThat(loop.finding("cache").rule()).isEqualTo("escalate.design");
        assertThat(pr.thumbsUp()).isEqualTo(2);
        assertThat(pr.comments()).hasSize(2);
        assertThat(pr.worker().tasks("fix")).hasSize(1);

        github.faults().once("addComment", FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);
        pr.thread("cache").reply(teammate(), "/reviewloop decline");
        pr.comment(teammate(), "/reviewloop merge");

        LoopHandle.eventually(() -> assertThat(pr.comments())
                .map(FakeIssueComment::body)
                .filteredOn(body -> body.contains("was not carried out"))
                .satisfiesExactlyInAnyOrder(
                        body -> assertThat(body).contains("needs a reason"),
                        body -> assertThat(body).contains("not a command")));
        assertThat(loop.current())
                .extracting(LoopView::state, LoopView::needsYou)
                .containsExactly(LoopState.CONVERGED, 1);
    }

    @Test
    void pauseResumeAndStopWorkInCommentsAndEachRunsOnce() {
        var pr = pullRequest();
        pr.comment(teammate(), "/reviewloop stop");
        rig.clock.advance(Duration.ofSeconds(2));
        var loop = registerAndAwaitReviewRequest(pr);

        pr.comment(teammate(), "> /reviewloop stop\n\nNot that.");
        github.faults().once("addReaction", FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);
        pr.comment(teammate(), "/reviewloop pause");
        assertThat(loop.reaches(LoopState.PAUSED).reason()).startsWith("Paused by teammate");
        LoopHandle.eventually(() -> assertThat(statusComment(pr)).contains("Paused by teammate", "/reviewloop resume"));
        assertThat(loop.current().state()).isEqualTo(LoopState.PAUSED);

        pr.comment(FakeAccount.TOKEN_OWNER, "/reviewloop resume");
        loop.awaitsReview(0);
        pr.comment(teammate(), "/reviewloop stop");
        loop.reaches(LoopState.STOPPED);
        LoopHandle.eventually(() -> assertThat(pr.thumbsUp()).isEqualTo(3));

        pr.copilot().submit(CopilotScript.clean());
        loop.resume().converges();
    }

    @Test
    void aFollowingLoopRestartsOnATeammatesThreadAndOnAReview() {
        var pr = pullRequest();
        var loop = registerWithFollow(pr);
        loop.converges();

        pr.review(teammate(), "", on("a.txt", 3, "Why this?"));
        loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED && view.needsYou() == 1);
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        pr.copilot().submit(CopilotScript.findings(on("b.txt", 1, "Rename this.")));

        loop.convergesAgainAt(3);
        assertThat(onlyReplyTo(pr, "Rename")).contains("The name is clear.");
        assertThat(onlyReplyTo(pr, "Why this")).contains("A person has spoken");
    }

    @Test
    void aSingleIterationThatFollowsRunsAgainForEachReviewAndRequestsNone() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        var loop = register(Map.of("pullRequest", pr.url(), "singleIteration", true, "follow", true));
        loop.converges();

        pr.copilot().submit(CopilotScript.findings(on("b.txt", 1, "A leak.")));

        loop.convergesAgainAt(2);
        assertThat(pr.commits()).hasSize(3);
        assertThat(pr.copilot().requests()).isZero();
        assertThat(loop.act("stop").current().state())
                .as("or nothing could keep it from waking")
                .isEqualTo(LoopState.STOPPED);
    }

    @Test
    void commandsGivenDuringAPushAllRunAndTheUnconfirmedPushStillBlocksDecisions() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "Off by one.")));
        github.faults()
                .before(
                        FaultInjector.PUSH,
                        () -> Stream.of("pause", "resume", "stop").forEach(verb -> {
                            pr.comment(teammate(), "/reviewloop " + verb);
                            rig.clock.advance(Duration.ofSeconds(2));
                        }));
        github.faults().once(FaultInjector.PUSH, FaultInjector.Fault.BAD_GATEWAY_AFTER_EFFECT);
        var loop = register(pr);
        loop.reaches(LoopState.STOPPED);
        LoopHandle.eventually(() -> assertThat(pr.thumbsUp()).isEqualTo(3));
        // A later write that is still in flight must not hide the unconfirmed push either.
        rig.sql("INSERT INTO intent (loop_id, kind, subject, recorded_at) VALUES (%d, 'REACT', '', now())"
                .formatted(loop.id()));

        assertThat(rig.api()
                        .post(
                                "/api/v1/findings/%d/decision"
                                        .formatted(loop.finding("Off by").id()),
                                Map.of("action", "DECLINE", "rationale", "Leave it."))
                        .detail())
                .contains("may be on the branch already");
    }
}
