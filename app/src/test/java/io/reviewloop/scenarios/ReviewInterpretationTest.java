package io.reviewloop.scenarios;

import static io.reviewloop.sandbox.InlineComment.on;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

import io.reviewloop.loop.LoopState;
import io.reviewloop.loop.LoopView;
import io.reviewloop.platform.ids.CommitId;
import io.reviewloop.review.Action;
import io.reviewloop.review.Finding;
import io.reviewloop.review.FindingView;
import io.reviewloop.sandbox.CopilotScript;
import io.reviewloop.sandbox.FakeThread;
import io.reviewloop.sandbox.InlineComment;
import io.reviewloop.testing.DashboardClient;
import io.reviewloop.testing.SampleData;
import java.net.URLEncoder;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import org.jsoup.Jsoup;
import org.jsoup.nodes.Element;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ReviewInterpretationTest extends ScenarioTestBase {
    private static final String THREE_SUPPRESSED = """
            ## Pull request overview

            Copilot reviewed 3 out of 3 changed files in this pull request and generated no new comments.

            <details>
            <summary>Suppressed comments (3)</summary>

            **a.txt:3**
            * The last sailing is left out.
            **b.txt:7**
            * This name could be shorter.
            **c.txt:9**
            * Redesign the queue.
            </details>
            """;

    @Test
    void findingsInTheBodyAreAnsweredOnceDespiteALaterCleanReviewAndALostDatabase() {
        var pr = pullRequest();
        pr.worker().judges("Redesign", "escalate.design", "The queue is public.");
        pr.worker().judges("shorter", "decline.style", "The name matches its neighbours.");

        var loop = registerAndAwaitReviewRequest(pr).act("pause");

        pr.copilot().submit(CopilotScript.body(THREE_SUPPRESSED));
        pr.copilot().submit(CopilotScript.clean());

        assertThat(loop.resume().converges().round()).isEqualTo(3);
        assertThat(loop.findings())
                .extracting(FindingView::source, FindingView::path, FindingView::line, FindingView::action)
                .containsExactly(
                        tuple(Finding.Source.BODY, "a.txt", 3, Action.FIX),
                        tuple(Finding.Source.BODY, "b.txt", 7, Action.DECLINE),
                        tuple(Finding.Source.BODY, "c.txt", 9, Action.ESCALATE));
        assertThat(loop.finding("last sailing"))
                .extracting(FindingView::round, FindingView::commit)
                .containsExactly(1, new CommitId(pr.head()));
        assertThat(pr.file("a.txt")).contains("line 3 (fixed)");
        JsonNode triage = pr.worker().tasks("triage").get(0).input();
        assertThat(triage.at("/findings/0/code").asString()).endsWith("line 3");
        assertThat(triage.path("prompt").asString()).contains(" line 2\n line 3");
        assertThat(statusComment(pr))
                .contains(
                        "The last sailing is left out.",
                        "**Fixed** in " + pr.head(),
                        "**Declined.** The name matches its neighbours.");

        rig.clearDatabase();
        var again = register(pr);

        assertThat(again.converges().proof().escalated())
                .containsExactly(again.finding("Redesign").id());
        assertThat(again.finding("last sailing").commit()).isEqualTo(new CommitId(pr.head()));
        assertThat(pr.commits()).hasSize(2);
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void aSpentQuotaBlocksWithOneNotificationAndResumesByItself() {
        var pr = pullRequest();
        pr.copilot().will(sampleReview("22-fail-quota-limit.md"), new CopilotScript.Rejection("NO_QUOTA_REMAINING"));
        var loop = register(pr);

        String first = loop.reaches(LoopState.BLOCKED).reason();
        assertThat(first).contains("quota");
        assertThat(pr.copilot().requests()).isEqualTo(1);

        rig.clock.advance(Duration.ofMinutes(61));
        loop.until(view -> view.state() == LoopState.BLOCKED && !view.reason().equals(first));
        rig.clock.advance(Duration.ofMinutes(61));

        assertThat(loop.converges().round()).isEqualTo(1);
        assertThat(loop.rounds()).as("a notice is no round").hasSize(1);
        assertThat(pr.copilot().requests()).isEqualTo(3);
        assertThat(notificationsUpTo(loop, "loop.converged")).containsExactly("loop.blocked", "loop.converged");
    }

    @Test
    void anUnknownFormatIsADoubtThatSurvivesResumingAndIsAcceptedWithoutANewReview() throws Exception {
        var pr = pullRequest();
        pr.copilot().will(sampleReview("30-synthetic-future-reworded-status.md"));
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("cannot read", loop.rounds().get(0).reviewUrl());
        assertThat(loop.resume().handsOff()).contains("cannot read");
        DashboardClient person = dashboardClient().signedIn();
        Element accept = Jsoup.parse(person.open("/loops/" + loop.id()).body()).expectFirst("form.accept");
        person.submit(
                accept.attr("action"),
                "action=DECLINE&rationale="
                        + URLEncoder.encode(
                                accept.expectFirst("[name=rationale]").val(), UTF_8));

        assertThat(loop.convergesAgainAt(1).needsYou()).isZero();
        assertThat(statusComment(pr)).contains("**Accepted.**");
        assertThat(textAt(person.open("/loops/" + loop.id()), ".finding .pill")).isEqualTo("Accepted");

        rig.clearDatabase();
        assertThat(register(pr).converges().needsYou())
                .as("with the database lost")
                .isZero();
        assertThat(pr.copilot().requests()).isOne();
    }

    @Test
    void threadsOfAnUnknownFormatAreHandledAndItsDoubtSurvivesACleanReview() {
        var pr = pullRequest();
        pr.copilot()
                .will(
                        sampleReview("30-synthetic-future-reworded-status.md", on("a.txt", 2, "Rename this.")),
                        sampleReview("34-e-closer-look-advice.md"));
        pr.worker().judges("crew sign in", "decline.advice", "It names no problem.");
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        var loop = register(pr);

        assertThat(loop.handsOff()).contains("cannot read", "1 doubt");
        assertThat(loop.current().needsYou()).isEqualTo(2);
        assertThat(pr.thread("Rename").isResolved()).isTrue();
        pr.comment(teammate(), "/reviewloop accept");

        assertThat(loop.convergesAgainAt(2).needsYou()).isZero();
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void aProblemInTheOpeningTextIsFixedAndAdviceConvergesAsOneEscalation() {
        var pr = pullRequest();
        pr.copilot()
                .will(
                        CopilotScript.body(
                                "### 🔵 Needs a closer look\n\nThe last sailing is left out.\n\n**No open issues**"),
                        sampleReview("16-d-closer-look-no-findings.md"));
        pr.worker().fixes("last sailing", "Added it.", task -> task.replace("a.txt", "line 40", "line 40\nline 41"));
        pr.worker().judges("migration", "decline.hypothetical", "It names no defect.");
        var loop = register(pr);

        assertThat(loop.converges().proof().escalated())
                .containsExactly(loop.finding("migration").id());
        assertThat(loop.finding("last sailing").commit()).isEqualTo(new CommitId(pr.head()));
        assertThat(statusComment(pr)).contains("1 needs you", "The migration rewrites every stored passenger list");
        assertThat(pr.worker().tasks("triage").get(0).input().path("prompt").asString())
                .contains("decline.advice");
        assertThat(pr.copilot().requests()).isEqualTo(2);
    }

    @Test
    void voteTaggedFindingsAreTriagedAndUnreadFilesAreNamed() throws Exception {
        var pr = repository(Map.of("README.md", "# Ferry\n"))
                .openPullRequest(
                        "Upload", Map.of("src/seats.py", SampleData.numberedLines(50), "src/upload.py", "pass\n"));
        pr.copilot()
                .will(
                        sampleReview(
                                "31-c-vote-tagged-findings.md",
                                on("src/seats.py", 41, "Reject a negative count."),
                                InlineComment.onFile("src/upload.py", "This file has no tests.")),
                        sampleReview("33-b-one-file-of-three.md"));
        pr.worker().judges("", "decline.style", "It is fine as it is.");
        var loop = register(pr);

        LoopView converged = loop.converges();

        assertThat(loop.findings())
                .extracting(FindingView::source, FindingView::path, FindingView::line, FindingView::action)
                .containsExactly(
                        tuple(Finding.Source.BODY, "", null, Action.DECLINE),
                        tuple(Finding.Source.BODY, "src/upload.py", null, Action.DECLINE),
                        tuple(Finding.Source.THREAD, "src/seats.py", 41, Action.DECLINE),
                        tuple(Finding.Source.THREAD, "src/upload.py", null, Action.DECLINE));
        assertThat(pr.worker()
                        .tasks("triage")
                        .get(0)
                        .input()
                        .at("/findings/2/body")
                        .asString())
                .contains("Reject a negative count.", "A negative seat count is accepted.");
        assertThat(converged.proof().unreadFiles().count()).isEqualTo(2);
        assertThat(List.of(
                        converged.reason(),
                        statusComment(pr),
                        textAt(dashboardClient().signedIn().open("/loops/" + loop.id()), "#proof")))
                .allMatch(text -> text.contains("did not read 2 of 3 changed files"));
    }

    @Test
    void anOpenCountMadeOfOurEscalationsConvergesWithThemInTheProof() {
        var pr = pullRequest();
        pr.copilot()
                .will(
                        CopilotScript.findings(
                                on("a.txt", 1, "Redesign the queue."), on("b.txt", 1, "Redesign the cache.")),
                        sampleReview("19-e-inline-code-block-says-clean.md"));
        pr.worker().judges("Redesign", "escalate.design", "That is the author's call.");
        var loop = register(pr);

        LoopView converged = loop.converges();

        assertThat(converged.proof().escalated())
                .containsExactly(
                        loop.finding("queue").id(), loop.finding("cache").id());
        assertThat(converged.needsYou()).isEqualTo(2);
        assertThat(converged.reason()).startsWith("2 need you");
        assertThat(statusComment(pr)).startsWith("### ReviewLoop: converged at round 2, 2 need you");
        assertThat(pr.threads()).noneMatch(FakeThread::isResolved);
        assertThat(notificationsUpTo(loop, "loop.converged")).containsExactly("findings.escalated", "loop.converged");
    }

    @Test
    void aDeclinedFindingNeedsAnotherReviewAndIsOnlyLinkedIfItReturnsWordForWord() {
        var pr = pullRequest();
        pr.copilot().willAlways(number -> CopilotScript.findings(on("a.txt", 1, "Rename this.")));
        pr.worker().judges("Rename", "decline.style", "The name is clear.");
        var loop = register(pr);

        LoopView converged = loop.converges();

        assertThat(converged.round()).isEqualTo(2);
        assertThat(converged.proof().headOid())
                .isEqualTo(new CommitId(pr.commits().get(0).oid()));
        assertThat(pr.threads().get(0).resolutionReason()).isEqualTo("WONT_FIX");
        assertThat(pr.threads().get(1).ourReplies())
                .singleElement()
                .asString()
                .contains("declined then", loop.findings().get(0).replyUrl());
        assertThat(pr.worker().tasks("triage")).hasSize(1);
    }
}
