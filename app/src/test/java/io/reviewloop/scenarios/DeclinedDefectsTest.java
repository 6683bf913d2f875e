package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static io.reviewloop.sandbox.ScriptedModel.answers;
import static org.assertj.core.api.Assertions.assertThat;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.loop.Mode;
import io.reviewloop.review.FindingView;
import io.reviewloop.review.SecondOpinion;
import io.reviewloop.review.Severity;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.ProviderFormat;
import io.reviewloop.sandbox.ScriptedModel;
import io.reviewloop.sandbox.ScriptedWorker.Citation;
import io.reviewloop.testing.LoopHandle;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Tests the evidence and the second opinion that a declined defect needs. */
class DeclinedDefectsTest extends ScenarioTestBase {
    @Test
    void aPushThatRemovesTheCitedCodeBeforeTheReplyKeepsTheThreadOpen() {
        var pr = pullRequest();
        pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "It overflows."), on("a.txt", 2, "It leaks.")));
        pr.worker().judgesDefect("overflows", "decline.incorrect", "It is bounded.", Citation.of("b.txt", 7, "line 7"));
        pr.worker().judgesDefect("leaks", "decline.incorrect", "It is closed.", Citation.of("b.txt", 9, "line 9"));
        var loop = register(pr, Mode.APPROVE);
        loop.reaches(LoopState.AWAITING_APPROVAL);
        loop.act("stop");

        pr.push(Map.of("b.txt", pr.file("b.txt").replace("line 7\n", "")));
        register(pr, Mode.AUTO).converges();

        assertThat(onlyReplyTo(pr, "overflows")).contains("the code that it cites has changed since");
        assertThat(pr.threads()).extracting(FakeThread::isResolved).containsExactly(false, true);
    }

    @Test
    void aDeclineStandsOnlyWithTrueEvidenceAndASecondOpinionThatAgrees() throws Exception {
        rig.changeSettings("reviewloop.worker.second-opinion=true");
        var pr = pullRequest();
        pr.copilot()
                .will(
                        CopilotScript.findings(
                                on("a.txt", 1, "It overflows.").withSeverity("HIGH"),
                                on("a.txt", 2, "It leaks.").withSeverity("MEDIUM"),
                                on("a.txt", 3, "It races."),
                                on("a.txt", 4, "It hangs."),
                                on("a.txt", 5, "Rename it."),
                                on("a.txt", 6, "The old parser rounds wrongly.")),
                        CopilotScript.findings(on("a.txt", 1, "It overflows.")));
        var worker = pr.worker();
        worker.judgesDefect(
                "overflows", "decline.incorrect", "It is bounded.", new Citation("b.txt", 7, 8, "line 7\nline 8"));
        worker.judgesDefect("leaks", "decline.already-handled", "It is closed.", Citation.of("b.txt", 9, "line 9"));
        worker.givesSecondOpinion("leaks", "DISAGREE", "Not after a timeout.", Citation.of("c.txt", 3, "line 3"));
        worker.judgesDefect("races", "decline.hypothetical", "It is locked.", Citation.of("b.txt", 9, "lock(seats)"));
        worker.judgesDefect("hangs", "fix.defect", "It never returns.");
        worker.reports("hangs", "DECLINED", "It has a deadline.", task -> {});
        worker.judges("Rename", "decline.style", "It is taste.");
        worker.judgesDefect("old parser", "decline.out-of-scope", "It is older.", Citation.of("c.txt", 1, "line 1"));
        worker.isUnavailableFor(task -> task.kind().equals("second-opinion"));
        var loop = register(pr);

        assertThat(loop.reaches(LoopState.BLOCKED).reason()).contains("The worker is unavailable.");
        assertThat(pr.threads())
                .allSatisfy(thread -> assertThat(thread.ourReplies()).isEmpty());
        assertThat(loop.finding("overflows").action()).isNull();

        worker.isUnavailableFor(task -> false);
        LoopView end = loop.untilEvenIfEnded(view -> view.state() == LoopState.CONVERGED);

        assertThat(end.needsYou()).isEqualTo(3);
        assertThat(end.round()).isEqualTo(2);
        assertThat(rig.count("model_usage WHERE task = 'second-opinion'"))
                .as("the run that answered, and none from the outage")
                .isOne();
        assertThat(worker.tasks("triage")).hasSize(2);
        assertThat(worker.tasks("triage").get(0).input().path("prompt").asString())
                .containsSubsequence(
                        "## Rubric", "<data>\ndiff --git a/a.txt b/a.txt", "## Findings", "with high severity");
        assertThat(worker.tasks("second-opinion"))
                .as("one batch, which the repeat does not join")
                .allSatisfy(task -> assertThat(task.input().findValuesAsString("rule"))
                        .containsExactly("decline.incorrect", "decline.already-handled", "decline.out-of-scope"));
        assertThat(pr.threads())
                .extracting(FakeThread::resolutionReason)
                .containsExactly("INVALID", null, null, null, "WONT_FIX", "WONT_FIX", "INVALID");

        String blob = pr.url().replaceFirst("/pull/.*", "/blob/" + pr.head());
        assertThat(pr.threads().get(0).ourReplies().get(0))
                .contains("It is bounded.", "[`b.txt:7-8`](" + blob + "/b.txt#L7-L8)", "second opinion");
        assertThat(onlyReplyTo(pr, "leaks"))
                .contains("It is closed.", "Not after a timeout.", blob + "/b.txt#L9", blob + "/c.txt#L3");
        assertThat(onlyReplyTo(pr, "races"))
                .contains("the quote is not at those lines")
                .doesNotContain("/blob/");
        assertThat(onlyReplyTo(pr, "hangs")).contains("It never returns.", "It has a deadline.");
        assertThat(loop.finding("hangs").defect()).isTrue();
        assertThat(statusComment(pr))
                .containsSubsequence(
                        "`a.txt:2` (medium severity)", "#### Left for later", "The old parser rounds wrongly.");

        FindingView disputed = loop.finding("leaks");
        assertThat(disputed.severity()).isEqualTo(Severity.MEDIUM);
        assertThat(disputed.secondOpinion().verdict()).isEqualTo(SecondOpinion.Verdict.DISAGREE);
        assertThat(textAt(dashboardClient().signedIn().open("/loops/" + loop.id()), "#finding-" + disputed.id()))
                .contains(
                        "medium severity",
                        "Evidence: b.txt:9 line 9",
                        "Second opinion (disagree): Not after a timeout.");

        rig.api()
                .post(
                        "/api/v1/findings/%d/decision".formatted(disputed.id()),
                        Map.of("action", "DECLINE", "rationale", "I checked it."));
        LoopHandle.eventually(
                () -> assertThat(pr.thread("leaks").resolutionReason()).isEqualTo("WONT_FIX"));
    }

    @Test
    void aSecondModelIsAskedWithinTheCapsAndARepeatIsJudgedAgainOnceItsEvidenceIsGone() throws Exception {
        try (var model = new ScriptedModel()) {
            rig.changeSettings(Stream.concat(
                            model.settings(ProviderFormat.OPENAI).stream(),
                            Stream.of("reviewloop.worker.model.second-opinion.name=sceptic"))
                    .toArray(String[]::new));
            var decline = answers(request -> Map.of(
                    "decisions",
                    List.of(Map.of(
                            "id", request.findings().get(0),
                            "action", "DECLINE",
                            "rule", "decline.hypothetical",
                            "rationale", "It is guarded.",
                            "evidence", List.of(Citation.of("b.txt", 9, "line 9"))))));
            model.on("You are triaging", request -> {
                // The first triage uses up the token cap.
                rig.sql(
                        "UPDATE model_usage SET model = 'large', unpriced_tokens = 20000000 WHERE (SELECT count(*) FROM model_usage) = 1");
                return decline.reply(request);
            });
            model.on(
                    "try to show that the defect is real",
                    answers(request -> Map.of(
                            "opinions",
                            List.of(Map.of(
                                    "id", request.findings().get(0), "verdict", "AGREE", "rationale", "It holds.")))));
            var pr = pullRequest();
            pr.copilot().will(CopilotScript.findings(on("a.txt", 1, "It overflows.")), new CopilotScript.Silence(true));
            var loop = register(pr);

            assertThat(loop.handsOff()).contains("reviewloop.spend.tokens-per-loop");
            assertThat(model.requests("try to show that the defect is real")).isEmpty();
            assertThat(loop.finding("overflows").action()).isNull();

            loop.resume().awaitsReview(1);

            assertThat(loop.current().spend().model().runs()).isEqualTo(2);
            assertThat(loop.finding("overflows").rule()).isEqualTo("decline.hypothetical");
            assertThat(model.requests("It overflows."))
                    .extracting(request -> request.body().path("model").asString())
                    .containsExactly("scripted", "sceptic");
            assertThat(model.lastRequest("try to show that the defect is real").prompt())
                    .contains("It is guarded.", "cites b.txt:9");

            loop.act("pause");
            pr.copilot().submit(CopilotScript.clean());
            pr.push(Map.of("b.txt", "unguarded\n"));
            pr.copilot().submit(CopilotScript.findings(on("a.txt", 1, "It overflows.")));
            loop.resume().converges();

            assertThat(loop.findings())
                    .extracting(FindingView::rule)
                    .containsExactly("decline.hypothetical", "rail.evidence");
        }
    }
}
