package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.review.Action;
import io.reviewloop.review.FindingView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.worker.Recap;
import java.util.Map;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** Tests findings that are raised again, and fixes that would undo each other. */
class RepeatedFindingsTest extends ScenarioTestBase {
    @Test
    void theJudgeTellsARewordedRepeatFromASimilarNewFinding() {
        var pr = pullRequest();
        pr.copilot()
                .will(
                        CopilotScript.findings(on("a.txt", 10, "`age < limit` should be `<=`.")),
                        new CopilotScript.Silence(true),
                        new CopilotScript.Silence(true));
        pr.worker().judges("age < limit", "decline.hypothetical", "The limit is exclusive.");
        pr.worker().judges("age > limit", "decline.style", "Both forms are in use.");
        var loop = register(pr);
        loop.awaitsReview(1);

        pr.copilot().submit(CopilotScript.findings(on("a.txt", 12, "`age > limit` should be `>=`.")));
        loop.awaitsReview(2);
        assertThat(loop.finding("age > limit").rule()).isEqualTo("decline.style");

        FindingView declined = loop.finding("age < limit");
        long next = loop.finding("age > limit").id() + 1;
        pr.worker().prints("triage", """
                {"decisions": [{"id": %d, "action": "DECLINE", "rule": "decline.hypothetical", "rationale": "As before.", "repeatOf": %d}]}
                """.formatted(next, declined.id()));
        pr.copilot()
                .submit(CopilotScript.findings(on("a.txt", 9, "The bound leaves out a child of exactly that age.")));

        assertThat(loop.converges().round()).isEqualTo(3);
        assertThat(onlyReplyTo(pr, "exactly that age"))
                .startsWith("This was raised in round 1 too, and declined then: " + declined.replyUrl());
        JsonNode task = pr.worker().tasks("triage").get(2).input();
        assertThat(task.at("/findings/0/earlier").findValuesAsString("body")).contains(declined.body());
        assertThat(task.path("prompt").asString()).contains("It may repeat finding " + declined.id(), "repeatOf");
    }

    @Test
    void aRepeatIsFollowedThroughARenameAndAnotherDefectOnItsLineIsNew() {
        var pr = pullRequest();
        pr.copilot()
                .will(
                        CopilotScript.findings(on("a.txt", 10, "`fare` may be null here.")),
                        new CopilotScript.Silence(true));
        pr.worker().judges("may be null", "decline.hypothetical", "The caller checks it.");
        pr.worker().judges("overflow", "escalate.design", "The type is public.");
        var loop = register(pr);
        loop.awaitsReview(1);
        loop.act("pause");
        pr.copilot().submit(CopilotScript.clean());

        pr.push(Map.of("a.txt", "x\n".repeat(30) + pr.file("a.txt")));
        pr.rename("a.txt", "z.txt");
        pr.copilot()
                .submit(CopilotScript.findings(
                        on("z.txt", 40, "`fare` may be null here."), on("z.txt", 40, "`fare` can overflow here.")));
        loop.resume().converges();

        assertThat(loop.findings().get(1).rule()).isEqualTo("rail.repeat");
        assertThat(loop.finding("overflow").rule()).isEqualTo("escalate.design");
    }

    @Test
    void aFindingThatReturnsAfterItsFixGetsOneMoreAttemptAndIsThenEscalated() {
        var pr = pullRequest();
        pr.copilot()
                .willAlways(round -> CopilotScript.findings(on("a.txt", 5, "The socket leaks when the read fails.")));
        var loop = register(pr);

        assertThat(loop.converges().round()).isEqualTo(4);
        assertThat(loop.findings())
                .extracting(FindingView::action, FindingView::rule)
                .containsExactly(
                        tuple(Action.FIX, "fix.defect"),
                        tuple(Action.FIX, "rail.fix-failed"),
                        tuple(Action.ESCALATE, "rail.fix-failed"),
                        tuple(Action.ESCALATE, "rail.repeat"));
        assertThat(pr.worker().tasks("triage")).hasSize(1);
        assertThat(pr.worker().tasks("fix"))
                .hasSize(2)
                .last()
                .extracting(task -> task.input().path("prompt").asString())
                .asString()
                .contains("Mended the line.", "that fix failed");
    }

    @Test
    void anEditThatWouldUndoAnEarlierFixIsEscalatedAndTriggersARecap() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.clean());
        pr.push(Map.of("d.txt", "new\n"));
        pr.copilot()
                .will(
                        CopilotScript.findings(on("a.txt", 7, "Guard the counter.")),
                        CopilotScript.findings(
                                on("a.txt", 7, "This is needless here."), on("a.txt", 30, "Off by one.")));
        pr.worker().fixes("Guard", "Took the lock.", task -> task.replace("a.txt", "line 7\n", "locked(line 7)\n"));
        pr.worker()
                .fixes("needless", "Dropped the lock.", task -> task.replace("a.txt", "locked(line 7)\n", "line 7\n"));
        var loop = register(pr);

        assertThat(loop.converges().needsYou()).isEqualTo(1);
        assertThat(pr.file("a.txt")).contains("locked(line 7)");
        assertThat(pr.file("a.txt")).as("the other finding in that file").contains("line 30 (fixed)");
        assertThat(onlyReplyTo(pr, "needless"))
                .contains(
                        "would undo the fix of round 2",
                        "Guard the counter.",
                        loop.finding("Guard").url().replaceFirst("_.*", ""));
        assertThat(loop.recaps())
                .singleElement()
                .satisfies(recap -> assertThat(recap.signals())
                        .filteredOn(Recap.Signal::fired)
                        .extracting(Recap.Signal::name)
                        .containsExactly("self-reversal"));
    }
}
